package sqlrec.runtime.generation;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.ApiState;
import sqlrec.api.catalog.ApiVersion;
import sqlrec.api.catalog.Definition;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;

/** The rules by which a change makes versions of APIs, and ends their rollbacks. */
final class Versions {
  private static final String UNKNOWN = "(unknown)";

  private Versions() {}

  /**
   * The recorded version, unless the logic has changed without a record, as when SQLRec 0.1.x
   * writes to the catalog. Every replica then arrives at the same next one.
   */
  static ApiVersion present(Entry.Api api, Generation generation) {
    ApiVersion recorded = api.state().version();
    return recorded != null && api.isPinned()
        ? recorded
        : after(recorded, api, generation, UNKNOWN, 0);
  }

  /** The rolled-back APIs that an edit brings back to the catalog's functions. */
  static List<Entry.Api> unpinnedBy(Edit edit, Generation live) {
    Logic logic = new Logic(live);
    List<Entry> changed =
        edit.changed().stream()
            .filter(entry -> !(entry instanceof Entry.SqlFunction same && logic.hasAlready(same)))
            .toList();
    return unpinnedBy(new Edit(changed, edit.removed(), List.of()), live.definitions());
  }

  /** The same, for an edit whose functions all differ from the catalog's. */
  static List<Entry.Api> unpinnedBy(Edit edit, Definitions live) {
    List<Entry.Api> unpinned = new ArrayList<>();
    for (Entry.Api api : live.with(edit.changed(), edit.removed()).all(Entry.Api.class)) {
      if (edit.changed().stream().anyMatch(entry -> api.pins(entry.key()))) {
        unpinned.add(api.with(api.state().unpinned()));
        continue;
      }
      Optional<Definition.Key> dropped = edit.removed().stream().filter(api::pins).findFirst();
      if (dropped.isPresent()) {
        throw new SqlRecException(
            ErrorCode.INVALID,
            "%s is used by %s, which is rolled back"
                .formatted(Entry.describe(dropped.get()), Entry.describe(api.key())));
      }
    }
    return unpinned;
  }

  /**
   * Gives a version to each API whose logic differs in a generation that is not yet live.
   *
   * @param old null if there is none before it
   * @return the APIs that must be stored with the change
   */
  static List<Entry.Api> stamp(@Nullable Generation old, Generation next, String author) {
    long now = System.currentTimeMillis();
    List<Entry.Api> stamped = new ArrayList<>();
    for (Entry.Api api : next.definitions().all(Entry.Api.class)) {
      Entry before = old == null ? null : old.definitions().find(api.key());
      ApiVersion last = old == null || before == null ? null : old.apis().version(api.name());
      // A rollback or a promotion brings its own.
      ApiVersion own = api.state().version();
      ApiVersion version =
          own != null && (api.isPinned() || (last != null && own.number() > last.number()))
              ? own
              : after(last, api, next, author, now);
      if (!version.equals(last) || !api.equals(before)) {
        stamped.add(api.with(new ApiState(version, api.isPinned(), api.state().rollout())));
      }
    }
    next.adopt(stamped);
    return stamped;
  }

  /** Those of some APIs whose version in a generation has no record, with that version. */
  static List<Entry> unrecorded(List<Entry.Api> apis, Generation generation) {
    List<Entry> found = new ArrayList<>();
    for (Entry.Api changed : apis) {
      if (generation.definitions().find(changed.key()) instanceof Entry.Api api) {
        ApiVersion version = generation.apis().version(api.name());
        if (!version.equals(api.state().version())) {
          found.add(api.with(new ApiState(version, false, api.state().rollout())));
        }
      }
    }
    return found;
  }

  /** {@code last} itself if the API still has its logic. */
  private static ApiVersion after(
      @Nullable ApiVersion last, Entry.Api api, Generation generation, String author, long time) {
    Logic logic = new Logic(generation);
    String change = "created";
    if (last != null && !last.function().equals(api.function())) {
      change = "switched to `" + api.function() + "`";
    } else if (last != null) {
      List<String> changed = logic.changedSince(last);
      if (changed.isEmpty()) {
        return last;
      }
      change = changed.stream().collect(joining("`, `", "changed `", "`"));
    }
    int number = last == null ? 1 : last.number() + 1;
    return new ApiVersion(
        number, number, api.function(), logic.of(api.function()), author, time, change);
  }
}
