package sqlrec.runtime.generation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sqlrec.api.catalog.ApiVersion;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.Rollout;
import sqlrec.api.engine.Caller;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;

/** Keeps in memory the versions of APIs that come from a folder of SQL, which cannot store any. */
final class FolderApis {
  private final Map<String, NavigableMap<Integer, ApiVersion>> history = new HashMap<>();

  /**
   * A new reading of the folder, with what has become of its APIs at run time.
   *
   * @param accepted the last reading that became live
   */
  static Definitions merge(Definitions reading, Definitions accepted, Definitions live) {
    List<Entry.Api> apis = new ArrayList<>();
    for (Entry.Api read : reading.all(Entry.Api.class)) {
      if (live.find(read.key()) instanceof Entry.Api running
          && accepted.find(read.key()) instanceof Entry.Api before) {
        apis.add(merge(read, before, running));
      }
    }
    Definitions merged = reading.with(apis, List.of());
    return merged.with(Versions.unpinnedBy(Edit.between(live, merged), live), List.of());
  }

  /** The files win wherever they say something new. */
  private static Entry.Api merge(Entry.Api read, Entry.Api before, Entry.Api running) {
    Entry.Api api =
        read.function().equals(before.function())
            ? new Entry.Api(read.name(), running.function(), running.state(), read.sources())
            : read.over(running);
    Rollout written = read.state().rollout();
    return Objects.equals(written, before.state().rollout())
        ? api
        : api.with(api.state().with(written));
  }

  /** Makes and keeps the versions of a generation that is about to be live. */
  void stamp(@Nullable Generation old, Generation next, Caller author) {
    var _ = Versions.stamp(old, next, author.name());
    if (old != null) {
      keep(old);
    }
    keep(next);
  }

  private void keep(Generation generation) {
    List<String> names = generation.definitions().names(Definition.Kind.API, "");
    history.keySet().retainAll(names);
    for (String api : names) {
      ApiVersion version = generation.apis().version(api);
      NavigableMap<Integer, ApiVersion> versions =
          history.computeIfAbsent(api, _ -> new TreeMap<>());
      versions.put(version.number(), version);
      versions.headMap(version.number() - ApiVersion.KEPT, true).clear();
    }
  }

  List<ApiVersion> versions(String api) {
    return List.copyOf(history.getOrDefault(api, new TreeMap<>()).values());
  }
}
