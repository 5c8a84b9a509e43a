package sqlrec.runtime.generation;

import java.util.ArrayList;
import java.util.List;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.ApiVersion;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.Definition;
import sqlrec.api.engine.Caller;
import sqlrec.parser.statement.ApiChange;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;

/** Reads the history of APIs, and commits {@code ALTER API}. The caller keeps other threads out. */
record ApiCommits(Commits commits) {
  /** Oldest first. The last is the live one. */
  List<ApiVersion> versions(String name) {
    Entry.Api api = require(name);
    ApiVersion present = commits.succession().live().apis().version(api.name());
    List<ApiVersion> versions = new ArrayList<>(commits.mirror().versions(api.name()));
    versions.removeIf(version -> version.number() >= present.number());
    versions.add(present);
    return versions;
  }

  /** The caller has the turn. */
  void alter(Caller caller, String name, ApiChange change) {
    Catalog catalog = commits.catalog().get();
    if (catalog.isWritable() && !catalog.keepsVersions()) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED, "this catalog store keeps no versions and no rollouts");
    }
    Entry.Api next =
        new ApiEdits(
                commits.succession().live(), require(name), caller.name(), () -> versions(name))
            .after(change);
    try {
      commits.commitAllowed(
          caller, Edit.put(next), _ -> !(change instanceof ApiChange.Abort), false);
    } catch (SqlRecException refusal) {
      throw change instanceof ApiChange.Rollback ? refusal.within("cannot roll back") : refusal;
    }
  }

  private Entry.Api require(String name) {
    return (Entry.Api)
        commits.succession().live().definitions().require(Entry.key(Definition.Kind.API, name));
  }
}
