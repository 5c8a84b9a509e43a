package sqlrec.runtime.session;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.compiler.ProgramCompiler;
import sqlrec.compiler.program.Program;
import sqlrec.parser.statement.Name;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.generation.Generation;

/**
 * A function whose definition has begun. Its statements are checked as they arrive, and never run.
 */
final class FunctionDraft {
  /** The start of a definition, even one that does not parse. */
  static final Pattern HEADER =
      Pattern.compile("(?i)create\\s+(?:or\\s+replace\\s+)?sql\\s+function\\b\\s*(\\w*)");

  private final Name name;
  private final boolean orReplace;
  private final List<SqlText> sources = new ArrayList<>();
  private final Generation generation;

  /** Null after an error. */
  private @Nullable ProgramCompiler compiler;

  /**
   * Compiles against a generation that it holds no lease on: if that is replaced, storing compiles
   * again.
   */
  FunctionDraft(Name name, boolean orReplace, SqlText header, Generation generation) {
    this.name = name;
    this.orReplace = orReplace;
    this.generation = generation;
    this.compiler = ProgramCompiler.forFunction(name(), generation);
    sources.add(header);
  }

  String name() {
    return name.key();
  }

  boolean isSpoiled() {
    return compiler == null;
  }

  void spoil() {
    compiler = null;
  }

  void checkName(Generation live) {
    if (!orReplace
        && live.definitions().find(Entry.key(Definition.Kind.SQL_FUNCTION, name())) != null) {
      throw new SqlRecException(
              ErrorCode.ALREADY_EXISTS,
              "SQL function `" + name() + "` exists already; use CREATE OR REPLACE")
          .at(name.position());
    }
    if (live.tableFunctions().containsKey(name())) {
      throw new SqlRecException(
              ErrorCode.ALREADY_EXISTS,
              "`"
                  + name()
                  + "` is a built-in or Java function, which every CALL would find first; choose another name")
          .at(name.position());
    }
  }

  void add(Statement statement) {
    if (compiler == null) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "skipped: the definition of `" + name() + "` has failed, and lasts until its RETURN");
    }
    try {
      compiler.add(statement);
    } catch (SqlRecException failure) {
      throw failure.within("in function `" + name() + "`");
    }
    sources.add(statement.source());
  }

  Edit toEdit(Generation live) {
    checkName(live);
    List<Program> compiled =
        live.equals(generation) ? List.of(requireNonNull(compiler).finish()) : List.of();
    return new Edit(
        List.of(new Entry.SqlFunction(name(), List.copyOf(sources))), List.of(), compiled);
  }
}
