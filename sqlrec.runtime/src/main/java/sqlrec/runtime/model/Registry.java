package sqlrec.runtime.model;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Role;
import sqlrec.api.model.JobStatus;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.definition.ModelEntries;
import sqlrec.runtime.extension.Extensions;
import sqlrec.runtime.function.Faults;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.generation.Generations;
import sqlrec.runtime.service.ModelFolder;
import sqlrec.runtime.service.ModelFolders;
import sqlrec.runtime.service.ModelProviders;

/**
 * What jobs, rollouts and drops share: the claims, and the lock that keeps a record, its files and
 * its job in step on all engines of a catalog. Nobody waits for a job while holding it.
 */
final class Registry {
  static final Caller ENGINE = new Caller("(job)", Role.ADMIN, Set.of());

  private static final String LOCK = "models";
  private static final Duration LOCK_PATIENCE = Duration.ofMinutes(3);
  private static final Duration LOCK_POLL = Duration.ofMillis(50);

  final Generations generations;
  final Settings settings;
  final Claims claims;

  /** The services that this engine is loading or deploying. */
  final Map<String, ModelRecord.Service> arriving = new ConcurrentHashMap<>();

  private final ReentrantLock lock = new ReentrantLock();

  Registry(Generations generations, Settings settings) {
    this.generations = generations;
    this.settings = settings;
    this.claims = new Claims(generations::claim);
  }

  /** The work sees all that other engines have stored. It must not take the lock again. */
  <T extends @Nullable Object> T locked(Supplier<T> work) {
    lock.lock();
    try {
      long deadline = System.nanoTime() + LOCK_PATIENCE.toNanos();
      while (!claims.hold(LOCK)) {
        requireOpen();
        if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
          throw new SqlRecException(
              ErrorCode.TIMEOUT, "another engine is still changing models; try again");
        }
        LockSupport.parkNanos(LOCK_POLL.toNanos());
      }
      try {
        generations.catchUp();
        return work.get();
      } finally {
        claims.release(LOCK);
      }
    } finally {
      lock.unlock();
    }
  }

  void requireOpen() {
    if (claims.isClosed()) {
      throw new SqlRecException(ErrorCode.CANCELLED, "the engine is shutting down");
    }
  }

  void runLocked(Runnable work) {
    locked(
        () -> {
          work.run();
          return true;
        });
  }

  Definitions definitions() {
    return generations.live().definitions();
  }

  ModelEntries entries() {
    return generations.modelEntries();
  }

  <T> T onPlatform(Function<ModelProviders, T> call) {
    return leased(extensions -> call.apply(extensions.models()));
  }

  <T> T onFolders(Function<ModelFolders, T> call) {
    return leased(extensions -> call.apply(new ModelEntries(extensions, settings, true).folders()));
  }

  void runOnFolders(Consumer<ModelFolders> call) {
    onFolders(
        folders -> {
          call.accept(folders);
          return true;
        });
  }

  void removeFromPlatform(String manifest) {
    if (!manifest.isEmpty()) {
      onPlatform(
          models -> {
            models.platformOf(manifest).remove(manifest, settings);
            return true;
          });
    }
  }

  /** Whether it is that of a job that can be seen to run on this machine. */
  boolean runsHere(String manifest) {
    try {
      return onPlatform(
          models ->
              models.isOnOneMachine(manifest)
                  && models
                          .platformOf(manifest)
                          .watch(manifest, Integer.MAX_VALUE, settings)
                          .state()
                      == JobStatus.State.RUNNING);
    } catch (SqlRecException unreadable) {
      return false;
    }
  }

  List<ModelRecord.Checkpoint> checkpoints() {
    return checkpointsIn(definitions());
  }

  static List<ModelRecord.Checkpoint> checkpointsIn(Definitions definitions) {
    return definitions.all(Entry.Checkpoint.class).stream().map(Entry.Checkpoint::record).toList();
  }

  List<ModelRecord.Checkpoint> checkpointsOf(String model) {
    return checkpoints().stream().filter(checkpoint -> checkpoint.model().equals(model)).toList();
  }

  ModelFolder folderOf(ModelRecord.Checkpoint checkpoint) {
    return entries().folders().of(entries().definitionOf(checkpoint.modelDdl()));
  }

  /** The folder that a checkpoint's job made, of which the checkpoint may be one part. */
  String outputOf(ModelRecord.Checkpoint checkpoint) {
    String output =
        switch (parse(checkpoint.ddl())) {
          case Statement.ExportModel export -> export.checkpoint().key() + JobPlan.EXPORT_SUFFIX;
          case Statement.ImportModel imported -> imported.checkpoint().key();
          default -> checkpoint.name();
        };
    return checkpoint.name().startsWith(output + "/") ? output : checkpoint.name();
  }

  Statement parse(String ddl) {
    return generations.live().extensions().parse(SqlText.of(ddl));
  }

  /** Throws if a service needs the model or checkpoint, or is being rolled out on it. */
  void requireUnserved(Definition.Key key, Definitions definitions) {
    String users =
        Stream.concat(
                definitions.all(Entry.Service.class).stream().map(Entry.Service::record),
                arriving.values().stream())
            .filter(service -> needsOf(service).anyMatch(key::equals))
            .map(service -> Entry.describe(service.key()))
            .distinct()
            .collect(joining(" and "));
    if (!users.isEmpty()) {
      throw new SqlRecException(ErrorCode.INVALID, Entry.describe(key) + " is used by " + users);
    }
  }

  /** Throws if a service or a running job needs the checkpoint's files. */
  void requireUnused(ModelRecord.Checkpoint checkpoint, Definitions definitions) {
    requireUnserved(checkpoint.key(), definitions);
    for (ModelRecord.Checkpoint other : checkpointsOf(checkpoint.model())) {
      if (other.status() == ModelRecord.Status.CREATED && baseOf(other).equals(checkpoint.name())) {
        throw new SqlRecException(
            ErrorCode.INVALID,
            "%s is being read by the job that makes `%s`"
                .formatted(Entry.describe(checkpoint.key()), other.name()));
      }
    }
  }

  static void warn(Consumer<String> client, String warning) {
    LoggerFactory.getLogger(Registry.class).warn(warning);
    client.accept(warning);
  }

  /** The lease keeps an extension's bundle from being unloaded during the call. */
  private <T> T leased(Function<Extensions, T> call) {
    Generation generation = generations.lease();
    try {
      return call.apply(generation.extensions());
    } catch (RuntimeException | LinkageError failure) {
      throw Faults.explain(failure);
    } finally {
      generation.release();
    }
  }

  private Stream<Definition.Key> needsOf(ModelRecord.Service service) {
    return Stream.concat(
        keysOf(service.model(), service.checkpoint()),
        RolloutNote.of(service).stream()
            .filter(note -> !note.statement().isEmpty())
            .map(note -> (Statement.CreateService) parse(note.statement()))
            .flatMap(
                coming ->
                    keysOf(
                        coming.model().key(),
                        coming.checkpoint() == null ? "" : coming.checkpoint().key())));
  }

  private static Stream<Definition.Key> keysOf(String model, String checkpoint) {
    return Stream.of(
        Entry.key(Definition.Kind.MODEL, model),
        Entry.key(Definition.Kind.CHECKPOINT, model, checkpoint));
  }

  private String baseOf(ModelRecord.Checkpoint checkpoint) {
    return switch (parse(checkpoint.ddl())) {
      case Statement.TrainModel train -> train.base() == null ? "" : train.base().key();
      case Statement.ExportModel export -> export.checkpoint().key();
      default -> "";
    };
  }
}
