package sqlrec.runtime.model;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.connector.Connector;
import sqlrec.api.engine.Caller;
import sqlrec.api.model.ModelDefinition;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.AddedCheckpoints;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.generation.Generations;
import sqlrec.runtime.generation.ServiceLoading;
import sqlrec.runtime.table.TableHandle;

/** Runs the statements that change models, checkpoints and services. Safe for any thread. */
public final class Models implements AutoCloseable {
  private static final int LOOKS_BETWEEN_MENDINGS = 30;

  private final Registry registry;
  private final ModelJobs jobs;
  private final ServiceRollouts rollouts;
  private final Removals removals;
  private final AtomicBoolean isMending = new AtomicBoolean();
  private volatile boolean isLasting;
  private int looksSinceMending;

  public Models(Generations generations, Settings settings) {
    registry = new Registry(generations, settings);
    jobs = new ModelJobs(registry);
    rollouts = new ServiceRollouts(registry);
    removals = new Removals(registry);
  }

  /** Blocks until any job has ended, and gives the status text. The caller must hold no lease. */
  public String execute(Statement.OnModels statement, Requester requester) {
    registry.generations.requireWritable();
    Caller caller = requester.caller();
    return switch (statement) {
          case Statement.CreateModel create -> {
            registry.runLocked(
                () ->
                    registry.generations.change(
                        caller, live -> creation(create, live.definitions())));
            yield "create model";
          }
          case Statement.DropModel drop -> {
            registry.runLocked(() -> dropModel(drop, requester));
            yield "drop model";
          }
          case Statement.AddCheckpoint add -> {
            registry.runLocked(
                () ->
                    registry.generations.change(
                        caller,
                        live ->
                            Edit.put(
                                AddedCheckpoints.entry(
                                    add, live.definitions(), registry.entries()))));
            yield "add checkpoint";
          }
          case Statement.DropCheckpoint drop -> {
            registry.runLocked(() -> dropCheckpoint(drop, requester));
            yield "drop checkpoint";
          }
          case Statement.TrainModel train -> {
            train(train, requester).await(requester, registry.settings);
            yield "train model";
          }
          case Statement.ExportModel export -> {
            jobs.submit(
                    () -> JobPlan.of(export, registry.definitions(), registry.entries(), caller),
                    null,
                    requester)
                .await(requester, registry.settings);
            yield "export model";
          }
          case Statement.ImportModel imported -> {
            jobs.submit(
                    () -> JobPlan.of(imported, registry.definitions(), registry.entries(), caller),
                    null,
                    requester)
                .await(requester, registry.settings);
            yield "import model";
          }
          case Statement.CreateService create -> {
            rollouts.create(create, caller).await(requester, registry.settings);
            yield "create service";
          }
          case Statement.DropService drop -> {
            rollouts.drop(drop, requester);
            yield "drop service";
          }
        }
        + " success";
  }

  /**
   * Says that this engine is a server. Any other may end at any moment, so in a shared catalog it
   * takes up only the jobs and rollouts that its own statements start or wait for.
   */
  public void adoptFromReplicas() {
    isLasting = true;
  }

  /** Moves jobs and rollouts on, and now and then tries broken services. One thread calls it. */
  public void advance() {
    ServiceLoading loading = new ServiceLoading(registry.generations);
    if (!isMending.get()
        && loading.isAnyBroken()
        && ++looksSinceMending >= LOOKS_BETWEEN_MENDINGS) {
      looksSinceMending = 0;
      isMending.set(true);
      Thread.startVirtualThread(
          () -> {
            try {
              loading.mend();
            } finally {
              isMending.set(false);
            }
          });
    }
    boolean adopts = isLasting || registry.generations.sharedBundles().isEmpty();
    jobs.advance(adopts);
    rollouts.advance(adopts);
  }

  /** Lets go of the statements that wait. Their jobs go on, and another engine may take them up. */
  @Override
  public void close() {
    registry.claims.close();
    jobs.abandon();
    rollouts.abandon();
  }

  private Edit creation(Statement.CreateModel create, Definitions definitions) {
    Definition.Key key = Entry.key(Definition.Kind.MODEL, create.name().key());
    if (definitions.find(key) == null) {
      return Edit.put(registry.entries().model(create, definitions));
    }
    if (create.ifNotExists()) {
      return Edit.NONE;
    }
    throw new SqlRecException(ErrorCode.ALREADY_EXISTS, Entry.describe(key) + " exists already");
  }

  /** The lease lasts while the table is read, and not while the job runs. */
  private Task train(Statement.TrainModel train, Requester requester) {
    registry.generations.catchUp();
    Supplier<JobPlan> fresh =
        () -> JobPlan.of(train, registry.definitions(), registry.entries(), requester.caller());
    ModelDefinition model = fresh.get().recipe().model();
    Supplier<JobPlan> planner =
        () -> {
          JobPlan plan = fresh.get();
          if (!plan.recipe().model().equals(model)) {
            throw new SqlRecException(
                ErrorCode.INVALID, "model `" + model.name() + "` has just changed; try again");
          }
          return plan;
        };
    Generation generation = leaseWithHive(train, model, requester.caller());
    try {
      return jobs.submit(
          planner, new TrainingData(train.rows(), model, generation, requester), requester);
    } finally {
      generation.release();
    }
  }

  /** If there are Hive tables, a generation of the statement's own, in which they can be read. */
  private Generation leaseWithHive(
      Statement.TrainModel train, ModelDefinition model, Caller caller) {
    Generation live = registry.generations.lease();
    Connector files = live.extensions().connectors().get("filesystem");
    if (files == null
        || live.tables().stream()
            .noneMatch(
                table -> TableHandle.connectorOf(table.definition()).equals(HiveTables.NAME))) {
      return live;
    }
    try {
      String mentions =
          (train.source().text() + model.columns().names() + model.options())
              .toLowerCase(Locale.ROOT);
      HiveTables hive =
          new HiveTables(
              registry.generations::partitions,
              files,
              column -> model.columns().size() == 0 || mentions.contains(column),
              caller);
      Generation own =
          new Generation(
              live.definitions(), live.extensions().with(hive), live.workers(), live, List.of());
      live.tryRetain();
      var _ = own.retired().thenRun(live::release);
      return own;
    } finally {
      live.release();
    }
  }

  private void dropModel(Statement.DropModel drop, Requester requester) {
    Definition.Key key = Entry.key(Definition.Kind.MODEL, drop.name().key());
    if (drop.ifExists() && registry.definitions().find(key) == null) {
      return;
    }
    Entry.Model model = (Entry.Model) registry.definitions().require(key);
    removals.replace(
        requester,
        registry.checkpointsOf(key.name()),
        Edit.remove(List.of(key)),
        definitions -> registry.requireUnserved(key, definitions));
    removals.removeFolder(model, requester.progress()::report);
  }

  private void dropCheckpoint(Statement.DropCheckpoint drop, Requester requester) {
    Definition.Key key =
        Entry.key(Definition.Kind.CHECKPOINT, drop.model().key(), drop.checkpoint().key());
    if (drop.ifExists() && registry.definitions().find(key) == null) {
      return;
    }
    registry.definitions().require(Entry.key(Definition.Kind.MODEL, key.database()));
    ModelRecord.Checkpoint checkpoint =
        ((Entry.Checkpoint) registry.definitions().require(key)).record();
    // The parts of a running export have one job, which ends for all of them.
    List<ModelRecord.Checkpoint> dropped =
        Run.unfinishedAmong(registry.checkpointsOf(checkpoint.model())).stream()
            .map(Run::checkpoints)
            .filter(parts -> parts.contains(checkpoint))
            .findAny()
            .orElse(List.of(checkpoint));
    removals.replace(
        requester,
        dropped,
        Edit.NONE,
        definitions -> registry.requireUnused(checkpoint, definitions));
  }
}
