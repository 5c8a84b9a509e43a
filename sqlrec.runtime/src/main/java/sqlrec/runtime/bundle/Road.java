package sqlrec.runtime.bundle;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.runtime.extension.Providers;
import sqlrec.runtime.generation.Usage;

/**
 * The one road from a version of a bundle to the next: start it beside the old one, let the engine
 * adopt it, and see the old one out. One thread makes changes at a time; any may look.
 */
final class Road {
  /** The manifest header in which a built-in bundle says why it cannot be swapped. */
  private static final String RESTART_ONLY = "SQLRec-Restart-Only";

  private final Container container;
  private final Departures departures;
  private final UsedClasses usedClasses;
  private final BundleGauges gauges;
  private final Map<String, Path> builtInFiles = new HashMap<>();
  private volatile SortedMap<String, Edition> live = new TreeMap<>();
  private volatile @Nullable Host host;

  Road(Container container, Departures departures, UsedClasses usedClasses, BundleGauges gauges) {
    this.gauges = gauges;
    this.usedClasses = usedClasses;
    this.container = container;
    this.departures = departures;
    for (Edition edition : container.builtIn()) {
      live.put(edition.label().name(), edition);
      builtInFiles.put(edition.label().name(), Container.fileOf(edition.bundle()));
    }
    gauges.show(live.values());
  }

  void attach(Host engine) {
    host = engine;
  }

  SortedMap<String, Edition> live() {
    return live;
  }

  Providers providers() {
    return providersOf(live);
  }

  @Nullable Path builtInFile(String name) {
    return builtInFiles.get(name);
  }

  /** The APIs that use some of these providers now. */
  List<String> apisUsing(Predicate<Object> isProvider) {
    Host engine = host;
    return engine == null ? List.of() : new Usage(engine.generations().live(), isProvider).apis();
  }

  /**
   * Changes nothing if it throws. {@code record} runs last before traffic moves, and may refuse.
   */
  Edition install(Artifact jar, Source source, Runnable record) {
    requireReplaceable(jar.name());
    Label label =
        source instanceof Source.Jar given
            ? given.label(jar.name())
            : Container.builtInLabel(jar.name(), jar.version(), jar.file());
    SortedMap<String, Edition> next = without(jar.name());
    Bundle bundle = container.install(jar);
    Edition fresh = new Edition(label, source, bundle, List.of());
    try {
      Set<Bundle> others = next.values().stream().map(Edition::bundle).collect(Collectors.toSet());
      fresh = new Edition(label, source, bundle, container.start(bundle, others));
      Edition old = live.get(jar.name());
      if (old != null) {
        usedClasses.preload(old.bundle(), bundle);
      }
      next.put(jar.name(), fresh);
      switchTo(next, jar.name(), record);
      return fresh;
    } catch (RuntimeException refusal) {
      seeOut(fresh);
      throw refusal;
    }
  }

  /** Notes that the jar which runs has come again, from another file. */
  void relabel(String name, Source.Jar source) {
    Edition same = requireNonNull(live.get(name));
    SortedMap<String, Edition> next = without(name);
    next.put(name, new Edition(source.label(name), source, same.bundle(), same.offers()));
    live = next;
  }

  void uninstall(String name, Runnable record) {
    requireReplaceable(name);
    switchTo(without(name), name, record);
  }

  private SortedMap<String, Edition> without(String name) {
    SortedMap<String, Edition> rest = new TreeMap<>(live);
    rest.remove(name);
    return rest;
  }

  private void switchTo(SortedMap<String, Edition> next, String name, Runnable record) {
    Host engine = host;
    if (engine == null) {
      record.run();
    } else {
      engine.adopt(providersOf(next), !next.containsKey(name), record);
    }
    Edition old = live.get(name);
    live = next;
    gauges.show(next.values());
    if (old != null) {
      seeOut(old);
    }
  }

  private void seeOut(Edition edition) {
    Host engine = host;
    departures.add(
        edition.label(),
        edition.bundle(),
        engine == null ? Drain.none() : Drain.of(edition, engine));
  }

  private void requireReplaceable(String name) {
    Edition edition = live.get(name);
    if (edition == null) {
      return;
    }
    String reason = edition.bundle().getHeaders().get(RESTART_ONLY);
    if (reason != null && edition.source() instanceof Source.BuiltIn) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED, "`" + name + "` changes only with a restart: " + reason);
    }
    if (edition.source() instanceof Source.BuiltIn && edition.offers().isEmpty()) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED,
          "`" + name + "` is part of the engine, which changes only with a restart");
    }
    List<String> importers = Wiring.importersOf(edition.bundle());
    if (!importers.isEmpty()) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "the packages of `"
              + name
              + "` are imported by "
              + String.join(", ", importers)
              + "; uninstall those first");
    }
  }

  /** A name that a built-in bundle has stays with it, unless another ranks higher. */
  private Providers providersOf(SortedMap<String, Edition> editions) {
    return Edition.providersOf(
        editions.values().stream()
            .sorted(
                Comparator.comparing(edition -> !builtInFiles.containsKey(edition.label().name())))
            .toList());
  }
}
