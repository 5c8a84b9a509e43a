package sqlrec.runtime.generation;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.catalog.Definition;
import sqlrec.api.meter.Meters;
import sqlrec.runtime.definition.Entry;

/** Measures the generations of one engine, and what each change does to the SQL functions. */
final class GenerationMeters implements AutoCloseable {
  private final Meters.Timer appliedTime;
  private final Meters.Timer refusedTime;
  private final Meters.Counter compiled;
  private final Meters.Counter failed;
  private final Meters.Counter kept;
  private final Meters.Counter removed;
  private final List<Runnable> gauges;

  GenerationMeters(Succession succession) {
    Meters meters = succession.live().meters();
    appliedTime = meters.timer("sqlrec_function_update_duration", Map.of("status", "success"));
    refusedTime = meters.timer("sqlrec_function_update_duration", Map.of("status", "error"));
    compiled = updates(meters, "success");
    failed = updates(meters, "failed");
    kept = updates(meters, "not_update");
    removed = updates(meters, "removed");
    gauges =
        List.of(
            meters.gauge("sqlrec_generation", Map.of(), () -> (double) succession.live().number()),
            meters.gauge(
                "sqlrec_generations_draining", Map.of(), () -> succession.draining().size()),
            meters.gauge("sqlrec_requests_running", Map.of(), () -> running(succession)),
            meters.gauge("sqlrec_definitions_broken", Map.of(), () -> broken(succession.live())));
  }

  void applied(Generation next, @Nullable Generation old) {
    appliedTime.record(next.ageNanos());
    for (String name : next.sqlFunctionNames()) {
      if (isBroken(next, name)) {
        (old != null && isBroken(old, name) ? kept : failed).add(1);
      } else {
        (old != null && isKept(name, old, next) ? kept : compiled).add(1);
      }
    }
    if (old != null) {
      removed.add(
          old.sqlFunctionNames().stream()
              .filter(name -> next.definitions().find(key(name)) == null)
              .count());
    }
  }

  void refused(Generation next, Generation live) {
    refusedTime.record(next.ageNanos());
    failed.add(
        next.sqlFunctionNames().stream()
            .filter(name -> isBroken(next, name) && !isBroken(live, name))
            .count());
  }

  @Override
  public void close() {
    gauges.forEach(Runnable::run);
  }

  @SuppressWarnings("ReferenceEquality") // A generation takes over the very program.
  private static boolean isKept(String name, Generation old, Generation next) {
    return !isBroken(old, name) && old.sqlFunction(name) == next.sqlFunction(name);
  }

  private static boolean isBroken(Generation generation, String name) {
    return generation.failures().containsKey(key(name));
  }

  private static Definition.Key key(String function) {
    return Entry.key(Definition.Kind.SQL_FUNCTION, function);
  }

  private static Meters.Counter updates(Meters meters, String result) {
    return meters.counter("sqlrec_function_update_count", Map.of("result", result));
  }

  private static double running(Succession succession) {
    return Stream.concat(Stream.of(succession.live()), succession.draining().stream())
        .distinct()
        .mapToInt(generation -> generation.running().size())
        .sum();
  }

  private static double broken(Generation live) {
    return (double)
        live.failures().keySet().stream().filter(key -> !live.leavesToFlink(key)).count();
  }
}
