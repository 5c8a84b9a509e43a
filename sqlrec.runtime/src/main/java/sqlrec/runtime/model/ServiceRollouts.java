package sqlrec.runtime.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.engine.Caller;
import sqlrec.api.model.Endpoint;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.function.Faults;
import sqlrec.runtime.generation.ServiceLoading;

/**
 * Creates, replaces and drops services. A failure leaves the version that serves alone. Each step
 * in a cluster is {@linkplain RolloutNote noted} before it is taken, so that any engine can finish.
 */
final class ServiceRollouts {
  private static final Logger LOG = LoggerFactory.getLogger(ServiceRollouts.class);

  private final Registry registry;
  private final PredictionServers cluster;

  /** By id: those that this engine runs, and those of others that a statement here waits for. */
  private final Map<String, Rollout> rollouts = new ConcurrentHashMap<>();

  /** {@code service} is as it was when this engine first saw the rollout. */
  private record Rollout(String id, ModelRecord.Service service, Task task) {
    Rollout(String id, ModelRecord.Service service) {
      this(id, service, new Task("the service goes live once it is ready"));
    }

    String name() {
      return service.name();
    }

    String claim() {
      return "rollout " + id;
    }
  }

  ServiceRollouts(Registry registry) {
    this.registry = registry;
    this.cluster = new PredictionServers(registry);
  }

  /** Loads or deploys in the background. The same statement joins a deployment under way. */
  Task create(Statement.CreateService create, Caller caller) {
    return registry.locked(
        () -> {
          Entry.Service old = stored(create.name().key());
          if (old != null && create.ifNotExists()) {
            return Task.done();
          }
          Entry.Service planned = registry.entries().service(create, registry.definitions());
          registry.entries().requireRights(caller, planned.model(), planned.options());
          Optional<RolloutNote> running =
              noteOf(old).filter(note -> note.statement().equals(planned.record().ddl()));
          if (old != null && running.isPresent()) {
            Task task = known(running.get(), old).task();
            task.report("Waiting for the rollout that is already running");
            return task;
          }
          requireSettled(planned.record().name());
          Rollout rollout = new Rollout(UUID.randomUUID().toString(), planned.record());
          try {
            requireHeld(rollout);
            if (registry.entries().needsDeployment(planned)) {
              registry.generations.rehearse(caller, _ -> Edit.put(planned));
              RolloutNote note =
                  new RolloutNote(rollout.id(), old == null, planned.record().ddl(), "");
              amend(old == null ? planned : old, note.before(serversOf(old)));
            }
          } catch (RuntimeException refusal) {
            registry.claims.release(rollout.claim());
            throw refusal;
          }
          launch(rollout, () -> serve(rollout, create, caller));
          return rollout.task();
        });
  }

  void drop(Statement.DropService drop, Requester requester) {
    Definition.Key key = Entry.key(Definition.Kind.SERVICE, drop.name().key());
    registry.runLocked(
        () -> {
          requireSettled(key.name());
          if (drop.ifExists() && registry.definitions().find(key) == null) {
            return;
          }
          Entry.Service service = (Entry.Service) registry.definitions().require(key);
          Edit edit = Edit.remove(List.of(key));
          // The servers go only if no API needs them, and the record only once they have gone.
          registry.generations.rehearse(requester.caller(), _ -> edit);
          cluster.remove(serversOf(service), requester.progress()::report);
          registry.generations.change(requester.caller(), _ -> edit);
        });
  }

  /**
   * Takes up the rollouts whose engines have stopped, and sees the end of other engines'.
   *
   * @param adopts false to leave alone those that no statement here has waited for
   */
  void advance(boolean adopts) {
    for (Entry.Service service : registry.definitions().all(Entry.Service.class)) {
      Optional<RolloutNote> note =
          noteOf(service).filter(found -> adopts || rollouts.containsKey(found.id()));
      if (note.isPresent() && !registry.arriving.containsKey(service.key().name())) {
        Rollout rollout = known(note.get(), service);
        if (registry.claims.hold(rollout.claim())) {
          registry.runLocked(() -> resume(rollout));
        }
      }
    }
    for (Rollout rollout : List.copyOf(rollouts.values())) {
      if (!registry.arriving.containsKey(rollout.name())
          && ownNote(rollout).isEmpty()
          && rollouts.remove(rollout.id(), rollout)) {
        registry.claims.release(rollout.claim());
        rollout.task().end(outcomeElsewhere(rollout));
      }
    }
  }

  void abandon() {
    rollouts.values().forEach(rollout -> rollout.task().abandon());
  }

  private Rollout known(RolloutNote note, Entry.Service service) {
    return rollouts.computeIfAbsent(note.id(), id -> new Rollout(id, service.record()));
  }

  private void resume(Rollout rollout) {
    Optional<RolloutNote> note = ownNote(rollout);
    // A statement here may have been between noting it and launching it.
    if (note.isPresent() && !registry.arriving.containsKey(rollout.name())) {
      LOG.info("taking up the rollout of service `{}`", rollout.name());
      String statement = note.get().statement();
      launch(
          rollout,
          () -> {
            if (!statement.isEmpty()) {
              serve(rollout, (Statement.CreateService) registry.parse(statement), Registry.ENGINE);
            }
          });
    }
  }

  private void launch(Rollout rollout, Runnable serving) {
    registry.arriving.put(rollout.name(), rollout.service());
    rollouts.put(rollout.id(), rollout);
    Thread.startVirtualThread(
        () -> {
          SqlRecException failure = attempt(rollout, serving);
          SqlRecException unfinished = attempt(rollout, () -> conclude(rollout));
          rollouts.remove(rollout.id());
          registry.claims.release(rollout.claim());
          registry.arriving.remove(rollout.name());
          rollout.task().end(failure != null ? failure : unfinished);
        });
  }

  private static @Nullable SqlRecException attempt(Rollout rollout, Runnable step) {
    try {
      step.run();
      return null;
    } catch (RuntimeException | Error thrown) {
      SqlRecException failure = Faults.explain(thrown);
      LOG.warn("the rollout of service `{}` failed: {}", rollout.name(), failure.reason());
      return failure;
    }
  }

  private void serve(Rollout rollout, Statement.CreateService create, Caller caller) {
    Entry.Service planned = registry.entries().service(create, registry.definitions());
    if (!registry.entries().needsDeployment(planned)) {
      new ServiceLoading(registry.generations)
          .withLoaded(planned, () -> goLive(rollout, create, "", "", caller));
      return;
    }
    Entry.Service old = stored(rollout.name());
    Endpoint endpoint = cluster.deploy(planned, serversOf(old), rollout.task());
    String url = endpoint.url().toString();
    try {
      goLive(rollout, create, endpoint.manifest(), url, caller);
    } catch (SqlRecException unrecorded) {
      requireHeld(rollout);
      if (old != null && !serversOf(old).isEmpty() && old.record().url().equals(url)) {
        cluster.deploy(old, endpoint.manifest(), rollout.task());
      } else {
        registry.removeFromPlatform(endpoint.manifest());
      }
      throw unrecorded;
    }
  }

  private void goLive(
      Rollout rollout, Statement.CreateService create, String servers, String url, Caller caller) {
    registry.runLocked(
        () -> {
          requireHeld(rollout);
          Entry.Service old = stored(rollout.name());
          if (noteOf(old).isPresent() && ownNote(rollout).isEmpty()) {
            throw beingRolledOut(rollout.name());
          }
          // Another engine may have dropped the checkpoint meanwhile.
          Entry.Service ready = registry.entries().service(create, registry.definitions());
          boolean isInPlace = old != null && !url.isEmpty() && url.equals(old.record().url());
          String manifest =
              isInPlace || serversOf(old).isEmpty()
                  ? servers
                  : new RolloutNote(rollout.id(), false, "", serversOf(old)).before(servers);
          Entry.Service live = with(ready, manifest, url.isEmpty() ? ready.record().url() : url);
          registry.generations.change(caller, _ -> Edit.put(live));
        });
  }

  /** Removes the servers that were replaced, and then the note. */
  private void conclude(Rollout rollout) {
    RolloutNote note = ownNote(rollout).orElse(null);
    if (note == null) {
      return;
    }
    try {
      if (!note.replaced().isEmpty()) {
        cluster.awaitDrain();
        requireHeld(rollout);
        cluster.removeReplaced(note.replaced(), rollout.task());
      }
    } finally {
      registry.runLocked(() -> removeNote(rollout));
    }
  }

  private void removeNote(Rollout rollout) {
    requireHeld(rollout);
    Entry.Service service = stored(rollout.name());
    RolloutNote note = ownNote(rollout).orElse(null);
    if (service == null || note == null) {
      return;
    }
    if (note.isFirst()) {
      try {
        registry.generations.change(Registry.ENGINE, _ -> Edit.remove(List.of(service.key())));
        return;
      } catch (SqlRecException called) {
        LOG.warn("service `{}` stays, with no servers: {}", rollout.name(), called.reason());
      }
    }
    amend(service, serversOf(service));
  }

  /** A rollout that fails leaves the record as it was, with its time. */
  private @Nullable SqlRecException outcomeElsewhere(Rollout rollout) {
    Entry.Service now = stored(rollout.name());
    return now != null && now.record().updatedAt() != rollout.service().updatedAt()
        ? null
        : new SqlRecException(
            ErrorCode.EXECUTION,
            "service `"
                + rollout.name()
                + "` was not rolled out; the log of the engine that tried has the cause");
  }

  private void requireSettled(String name) {
    if (registry.arriving.containsKey(name) || noteOf(stored(name)).isPresent()) {
      throw beingRolledOut(name);
    }
  }

  private void requireHeld(Rollout rollout) {
    if (!registry.claims.hold(rollout.claim())) {
      throw new SqlRecException(
          ErrorCode.CANCELLED,
          "another engine is to finish the rollout of service `" + rollout.name() + "`");
    }
  }

  private void amend(Entry.Service service, String manifest) {
    registry.generations.annotate(Registry.ENGINE, with(service, manifest, service.record().url()));
  }

  private Optional<RolloutNote> ownNote(Rollout rollout) {
    return noteOf(stored(rollout.name())).filter(note -> note.id().equals(rollout.id()));
  }

  private Entry.@Nullable Service stored(String name) {
    return (Entry.Service) registry.definitions().find(Entry.key(Definition.Kind.SERVICE, name));
  }

  private static Optional<RolloutNote> noteOf(Entry.@Nullable Service service) {
    return service == null ? Optional.empty() : RolloutNote.of(service.record());
  }

  private static String serversOf(Entry.@Nullable Service service) {
    return service == null ? "" : RolloutNote.serversOf(service.record());
  }

  private static Entry.Service with(Entry.Service service, String manifest, String url) {
    ModelRecord.Service old = service.record();
    return new Entry.Service(
        service.model(),
        service.options(),
        new ModelRecord.Service(
            old.name(),
            old.model(),
            old.modelDdl(),
            old.checkpoint(),
            old.ddl(),
            manifest,
            url,
            old.createdAt(),
            old.updatedAt()),
        service.sources());
  }

  private static SqlRecException beingRolledOut(String name) {
    return new SqlRecException(
        ErrorCode.INVALID, "service `" + name + "` is being rolled out; wait until that has ended");
  }
}
