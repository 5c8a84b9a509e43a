package sqlrec.runtime.generation;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;
import sqlrec.api.function.Argument;
import sqlrec.api.meter.Meters;
import sqlrec.api.model.ModelDefinition;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.CallSite;
import sqlrec.compiler.program.Callee;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.definition.ModelEntries;
import sqlrec.runtime.extension.Extensions;
import sqlrec.runtime.function.Faults;
import sqlrec.runtime.isolation.Dependencies;
import sqlrec.runtime.service.CallService;
import sqlrec.runtime.service.ModelFolders;
import sqlrec.runtime.service.ModelProviders;
import sqlrec.runtime.service.OpenService;
import sqlrec.runtime.service.ServicePlan;

/**
 * One generation's loaded services, and the functions that call them. One that was broken stays so
 * until something that it depends on changes, or {@link ServiceLoading} has loaded it.
 */
final class Services {
  private final Definitions definitions;
  private final ModelProviders models;
  private final ModelFolders folders;
  private final Dependencies dependencies;
  private final Meters meters;
  private final Map<String, OpenService> open = new HashMap<>();
  private final Map<String, Version> versions = new HashMap<>();
  private final List<Entry.Service> broken = new ArrayList<>();
  private final Map<Definition.Key, List<SqlRecException>> failures = new LinkedHashMap<>();
  private final List<CallService> functions;

  /** What a coming generation will need. All generations share the map. */
  private final Map<Version, OpenService> preloaded;

  /** A checkpoint may be made again under its name, between two looks at a shared catalog. */
  private record Version(ServicePlan plan, long checkpointMadeAt) {}

  Services(
      Definitions definitions,
      Extensions extensions,
      Workers workers,
      @Nullable Services previous) {
    this.definitions = definitions;
    this.models = extensions.models();
    this.folders = new ModelEntries(extensions, workers.settings(), false).folders();
    this.dependencies = workers.dependencies();
    this.meters = extensions.meters();
    this.preloaded = previous == null ? new ConcurrentHashMap<>() : previous.preloaded;
    for (Entry.Model model : definitions.all(Entry.Model.class)) {
      attempt(model, () -> check(model.definition(), models));
    }
    Map<String, CallService.Shape> shapes = new HashMap<>();
    Map<String, String> reasons = new HashMap<>();
    for (Entry.Service service : definitions.all(Entry.Service.class)) {
      String name = service.plan().name();
      Version version = versionOf(service);
      versions.put(name, version);
      OpenService ready = preloaded.get(version);
      if (ready == null && previous != null && previous.failedAlike(service, this)) {
        failures.put(service.key(), requireNonNull(previous.failures.get(service.key())));
      } else {
        OpenService before = ready != null || previous == null ? ready : previous.loaded(version);
        attempt(service, () -> open.put(name, load(version.plan(), before)));
      }
      OpenService loaded = open.get(name);
      if (loaded != null) {
        shapes.put(name, new CallService.Shape(loaded.inputs(), loaded.outputs()));
      } else {
        broken.add(service);
        reasons.put(name, requireNonNull(failures.get(service.key())).getFirst().reason());
      }
    }
    List<CallService> fresh =
        Stream.of(CallService.PLAIN, CallService.WITH_QUERY)
            .map(name -> new CallService(name, shapes, reasons))
            .toList();
    // Programs are kept for as long as their functions are the same objects.
    functions = previous != null && previous.functions.equals(fresh) ? previous.functions : fresh;
  }

  List<CallService> functions() {
    return functions;
  }

  Map<Definition.Key, List<SqlRecException>> failures() {
    return failures;
  }

  List<Entry.Service> broken() {
    return broken;
  }

  /** Loads a service for a later generation, and gives what lets go of it. It may block. */
  Runnable preload(Entry.Service service) {
    Version version = versionOf(service);
    try {
      OpenService loaded = load(version.plan(), loaded(version));
      preloaded.put(version, loaded);
      return () -> {
        preloaded.remove(version, loaded);
        loaded.release();
      };
    } catch (RuntimeException | Error thrown) {
      throw explain(service, thrown);
    }
  }

  OpenService get(String name) {
    return requireNonNull(open.get(name));
  }

  /** The services that a statement calls; one named by a variable may be any. */
  Stream<OpenService> calledBy(Action action) {
    return switch (action) {
      case Action.Bind bind -> calledBy(bind.value());
      case Action.Return exit -> calledBy(exit.value());
      case Action.Branch branch ->
          Stream.concat(calledBy(branch.then()), calledBy(branch.otherwise()));
      case Action.Call(CallSite site)
          when site.fixed() instanceof Callee.Packed packed
              && packed.function() instanceof CallService ->
          site.arguments().getFirst() instanceof Argument.Constant(String name) && name != null
              ? Stream.of(get(CallService.key(name)))
              : open.values().stream();
      default -> Stream.empty();
    };
  }

  void release() {
    open.values().forEach(OpenService::release);
  }

  private OpenService load(ServicePlan plan, @Nullable OpenService before) {
    return OpenService.open(
        plan, models, folders, () -> dependencies.watch("service", plan.name(), meters), before);
  }

  private Version versionOf(Entry.Service service) {
    Definition.Key key =
        Entry.key(
            Definition.Kind.CHECKPOINT, service.record().model(), service.record().checkpoint());
    return new Version(
        service.plan(),
        definitions.find(key) instanceof Entry.Checkpoint made ? made.record().createdAt() : 0);
  }

  private @Nullable OpenService loaded(Version version) {
    String name = version.plan().name();
    return version.equals(versions.get(name)) ? open.get(name) : null;
  }

  private boolean failedAlike(Entry.Service service, Services next) {
    return failures.containsKey(service.key())
        && next.versionOf(service).equals(versions.get(service.plan().name()))
        && next.models.equals(models)
        && next.folders.equals(folders);
  }

  private static void check(ModelDefinition model, ModelProviders models) {
    for (String output : models.backendOf(model).outputs(model).names()) {
      if (model.columns().indexOf(output) >= 0) {
        throw new SqlRecException(
            ErrorCode.INVALID, "`" + output + "` is an output, so no input can have that name");
      }
    }
  }

  private void attempt(Entry entry, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error thrown) {
      failures.put(entry.key(), List.of(explain(entry, thrown)));
    }
  }

  private static SqlRecException explain(Entry entry, Throwable thrown) {
    return Faults.explain(thrown).within(Entry.describe(entry.key())).at(entry.position());
  }
}
