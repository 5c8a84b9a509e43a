package sqlrec.runtime.generation;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.ApiVersion;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.Rollout;
import sqlrec.compiler.Environment;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.CallSite;
import sqlrec.compiler.program.Program;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.rollout.Trial;

/** One generation's APIs, with their versions and rollouts. It is filled before that is live. */
public final class Apis {
  private final Generation generation;
  private final Map<String, Publication> working = new HashMap<>();
  private final Map<String, ApiVersion> versions = new HashMap<>();
  private final Map<String, PinnedFunctions> pins = new HashMap<>();
  private final Map<CallSite, Environment> pinnedSites = new HashMap<>();
  private final Map<String, SqlRecException> brokenRollouts = new TreeMap<>();

  Apis(Generation generation) {
    this.generation = generation;
  }

  /** Null unless the API works. */
  public @Nullable Publication find(String api) {
    return working.get(api);
  }

  /** The version that a defined API is in, recorded or not. */
  public ApiVersion version(String api) {
    return requireNonNull(versions.get(api));
  }

  /** Why each rollout that cannot run cannot, by its API, which then serves without it. */
  public Map<String, SqlRecException> brokenRollouts() {
    return brokenRollouts;
  }

  /** The errors of the rollouts that worked in another generation, or are new. */
  List<SqlRecException> rolloutsBrokenSince(Apis old) {
    List<SqlRecException> errors = new ArrayList<>();
    brokenRollouts.forEach(
        (api, error) -> {
          if (!Objects.equals(rolloutOf(api), old.rolloutOf(api))) {
            errors.add(error);
          } else if (!old.brokenRollouts.containsKey(api)) {
            errors.add(
                new SqlRecException(ErrorCode.INVALID, "the change would break " + error.reason()));
          }
        });
    return errors;
  }

  /** Where a call through a variable finds its function. */
  Environment environmentOf(CallSite site) {
    return pinnedSites.getOrDefault(site, generation);
  }

  /** What an API may run: nothing if it is broken. */
  public Stream<Program> programs(String api) {
    Publication found = working.get(api);
    return found == null
        ? Stream.empty()
        : Stream.concat(
            Stream.of(found.program()), Stream.ofNullable(found.trial()).map(Trial::program));
  }

  /** What rolled-back APIs run besides the catalog's functions. */
  Stream<Program> pinnedPrograms() {
    return pins.values().stream().flatMap(pin -> pin.programs().stream());
  }

  /** Throws if the API does not work. */
  void publish(Entry.Api api, @Nullable Apis previous) {
    ApiVersion version = Versions.present(api, generation);
    versions.put(api.name(), version);
    Program program;
    try {
      program = api.isPinned() ? pin(api, version, previous) : function(api.function());
    } catch (SqlRecException failure) {
      suspend(api, failure);
      throw failure;
    }
    Publication before = previous == null ? null : previous.find(api.name());
    Trial trial = trial(api, program, before == null ? null : before.trial());
    working.put(api.name(), new Publication(api.name(), program, "" + version.number(), trial));
  }

  /** Takes the version that has been recorded for an API's present logic. */
  void adopt(String api, ApiVersion version) {
    versions.put(api, version);
    working.computeIfPresent(
        api, (_, old) -> new Publication(api, old.program(), "" + version.number(), old.trial()));
  }

  private @Nullable Rollout rolloutOf(String api) {
    return generation.definitions().find(Entry.key(Definition.Kind.API, api))
            instanceof Entry.Api found
        ? found.state().rollout()
        : null;
  }

  /** The catalog's function of that name, or throws. */
  public Program function(String name) {
    generation.definitions().require(Entry.key(Definition.Kind.SQL_FUNCTION, name));
    return requireNonNull(generation.sqlFunction(name));
  }

  private Program pin(Entry.Api api, ApiVersion version, @Nullable Apis previous) {
    PinnedFunctions pin;
    try {
      pin =
          new PinnedFunctions(
              generation, version, previous == null ? null : previous.pins.get(api.name()));
    } catch (SqlRecException failure) {
      throw failure.within("version " + version.origin());
    }
    pins.put(api.name(), pin);
    for (Action action : pin.programs().stream().flatMap(Logic::actionsOf).toList()) {
      if (action instanceof Action.Call(CallSite site)) {
        pinnedSites.put(site, pin);
      }
    }
    return requireNonNull(pin.sqlFunction(api.function()));
  }

  private @Nullable Trial trial(Entry.Api api, Program live, @Nullable Trial previous) {
    Rollout rollout = api.state().rollout();
    if (rollout == null) {
      return null;
    }
    try {
      Program candidate = function(rollout.function());
      if (rollout.kind() == Rollout.Kind.SHADOW) {
        new Logic(generation).requireSafeInShadow(candidate);
      }
      return new Trial(
          api.name(),
          rollout,
          candidate,
          live,
          List.of(version(api.name()).functions(), new Logic(generation).of(rollout.function())),
          previous,
          generation.meters());
    } catch (SqlRecException failure) {
      suspend(api, failure);
      return null;
    }
  }

  private void suspend(Entry.Api api, SqlRecException cause) {
    Rollout rollout = api.state().rollout();
    if (rollout != null) {
      brokenRollouts.put(
          api.name(),
          cause.within(
              "%s `%s` of %s"
                  .formatted(rollout.kind(), rollout.function(), Entry.describe(api.key()))));
    }
  }
}
