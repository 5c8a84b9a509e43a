package sqlrec.runtime.model;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.model.JobStatus;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.execution.Failures;
import sqlrec.runtime.service.ModelFolder;

/**
 * Starts jobs, and follows them to their end. The catalog holds all that a restart needs. Only the
 * engine that holds a job's claim acts on it, and waiting statements learn its end from its record.
 */
final class ModelJobs {
  private static final Logger LOG = LoggerFactory.getLogger(ModelJobs.class);

  /** How long a job on another machine waits for its own engine to restart or reconnect. */
  private static final int LOOKS_OUT_OF_SIGHT = 30;

  private final Registry registry;
  private final Removals removals;
  private final JobLimits limits;
  private final JobRecords records;
  private final JobFolders folders;

  /** By id: every job that has not been seen to end, on whichever engine. */
  private final Map<String, Followed> followed = new ConcurrentHashMap<>();

  /** The ids of those whose training data a statement here is still writing. */
  private final Set<String> preparing = ConcurrentHashMap.newKeySet();

  /** Those that the records have had, for the jobs on this machine that another engine drops. */
  private final Set<String> manifests = ConcurrentHashMap.newKeySet();

  private long lastBegan;

  private static final class Followed {
    final Run run;
    final Task task = new Task("the job goes on, and the same statement waits for it again");
    int looksOutOfSight;

    Followed(Run run) {
      this.run = run;
    }
  }

  private record Begun(JobPlan plan, Followed job, boolean isJoined) {}

  ModelJobs(Registry registry) {
    this.registry = registry;
    this.removals = new Removals(registry);
    this.limits = new JobLimits(registry);
    this.records = new JobRecords(registry);
    this.folders = new JobFolders(registry, records);
  }

  /** Starts a job, or joins the one that makes the same checkpoints. It returns once that runs. */
  Task submit(Supplier<JobPlan> planner, @Nullable TrainingData data, Requester requester) {
    Begun begun = registry.locked(() -> begin(planner.get(), requester));
    Run run = begun.job().run;
    Task task = begun.job().task;
    if (begun.isJoined()) {
      requester.progress().report("Waiting for the job that is already running");
      return task;
    }
    try {
      List<Path> files = folders.prepare(begun.plan(), run, data, task);
      registry.runLocked(() -> start(run, begun.plan(), files));
    } catch (RuntimeException | Error failure) {
      finish(run, Failures.of(failure).reason());
    } finally {
      preparing.remove(run.id());
      settle(begun.job());
    }
    return task;
  }

  /**
   * Looks once at each job that has not ended.
   *
   * @param adopts false to leave alone those that no statement here has started or waited for
   */
  void advance(boolean adopts) {
    stopForgotten();
    for (Run run : Run.unfinishedAmong(registry.checkpoints())) {
      if (!adopts && !followed.containsKey(run.id())) {
        continue;
      }
      Followed job = follow(run);
      try {
        if (preparing.contains(run.id())) {
          limits.overrun(run).ifPresent(reason -> stop(run, reason));
        } else if (registry.claims.hold(run.id())) {
          look(run, job);
        } else {
          job.looksOutOfSight = 0;
        }
      } catch (SqlRecException failure) {
        job.task.report("Cannot follow the job, and trying again: " + failure.reason());
      }
    }
    followed.values().forEach(this::settle);
  }

  void abandon() {
    followed.values().forEach(job -> job.task.abandon());
  }

  private Begun begin(JobPlan plan, Requester requester) {
    List<ModelRecord.Checkpoint> all = registry.checkpointsOf(plan.model());
    List<ModelRecord.Checkpoint> old =
        all.stream().filter(each -> ModelFolder.overlap(each.name(), plan.output())).toList();
    for (ModelRecord.Checkpoint checkpoint : old) {
      boolean isRunning = checkpoint.status() == ModelRecord.Status.CREATED;
      if (!plan.targets().contains(checkpoint.name())
          || (isRunning && checkpoint.isExport() != plan.isExport())) {
        throw new SqlRecException(
            ErrorCode.ALREADY_EXISTS,
            "`%s` would share its folder with %s"
                .formatted(plan.output(), Entry.describe(checkpoint.key())));
      }
    }
    for (Run running : Run.unfinishedAmong(old)) {
      if (!isAbandoned(running)) {
        return new Begun(plan, follow(running), true);
      }
    }
    folders.requirePlace(plan, old.isEmpty());
    limits.requireRoom(preparing);
    // The time tells a model's jobs apart, whatever the engines' clocks say.
    long latest = all.stream().mapToLong(ModelRecord::createdAt).max().orElse(0);
    lastBegan = Math.max(Math.max(lastBegan, latest) + 1, System.currentTimeMillis());
    while (!registry.claims.hold(new Run(plan.records(lastBegan)).id())) {
      registry.requireOpen();
      lastBegan++;
    }
    Run run = new Run(plan.records(lastBegan));
    preparing.add(run.id());
    try {
      removals.replace(
          requester,
          old,
          JobRecords.putting(run.checkpoints()),
          definitions -> old.forEach(each -> registry.requireUnused(each, definitions)));
    } catch (RuntimeException | Error refusal) {
      preparing.remove(run.id());
      registry.claims.release(run.id());
      throw refusal;
    }
    return new Begun(plan, follow(run), false);
  }

  /** Whether its engine stopped before it had started. */
  private boolean isAbandoned(Run run) {
    follow(run);
    return run.first().manifest().isEmpty()
        && !preparing.contains(run.id())
        && registry.claims.hold(run.id());
  }

  private void start(Run run, JobPlan plan, List<Path> data) {
    records.requireOurs(run);
    String manifest =
        registry.onPlatform(
            models ->
                models
                    .platform(registry.settings)
                    .start(plan.job(run.first().createdAt(), data), registry.settings));
    try {
      records.store(run, manifest, ModelRecord.Status.CREATED, Map.of(), "");
    } catch (RuntimeException unrecorded) {
      registry.removeFromPlatform(manifest);
      throw unrecorded;
    }
    manifests.add(manifest);
  }

  private void look(Run run, Followed job) {
    String manifest = run.first().manifest();
    if (manifest.isEmpty()) {
      finish(run, "its engine stopped before the job had started");
      return;
    }
    JobStatus status =
        registry.onPlatform(
            models ->
                models
                    .platformOf(manifest)
                    .watch(manifest, job.task.jobLines(), registry.settings));
    job.task.addJobLines(status.progress());
    switch (status.state()) {
      case RUNNING -> limits.overrun(run).ifPresent(reason -> stop(run, reason));
      case SUCCEEDED -> finish(run, null);
      case FAILED -> finish(run, status.failure());
      case OUT_OF_SIGHT -> {
        if (++job.looksOutOfSight < LOOKS_OUT_OF_SIGHT) {
          registry.claims.release(run.id());
        } else {
          finish(run, status.failure());
        }
      }
    }
  }

  /** The job goes first, so that a failure to remove it is tried again. */
  private void stop(Run run, String reason) {
    registry.runLocked(
        () -> {
          if (records.isOurs(run)) {
            registry.removeFromPlatform(run.first().manifest());
            fail(run, reason);
            settle(follow(run));
          }
        });
  }

  private void fail(Run run, String reason) {
    records.store(run, run.first().manifest(), ModelRecord.Status.FAILED, Map.of(), reason);
    LOG.info("{} has failed: {}", run.describe(), reason);
  }

  /** A null failure is success, unless what the job left says otherwise. */
  private void finish(Run run, @Nullable String failure) {
    registry.runLocked(
        () -> {
          if (!records.isOurs(run)) {
            return;
          }
          String reason = failure != null ? failure : folders.accept(run);
          if (reason == null) {
            LOG.info("{} has succeeded", run.describe());
            removals.removeJob(run.first().manifest(), _ -> {});
          } else {
            fail(run, reason);
          }
          settle(follow(run));
        });
  }

  /** Tells the waiting statements, if the records show that the job has ended. */
  private void settle(Followed job) {
    List<ModelRecord.Checkpoint> now = job.run.among(registry.checkpoints());
    if (now.stream().anyMatch(each -> each.status() == ModelRecord.Status.CREATED)) {
      return;
    }
    // Another engine may have given it up while this one was frozen or cut off.
    if (!now.isEmpty() && registry.runsHere(now.getFirst().manifest())) {
      removals.removeJob(now.getFirst().manifest(), _ -> {});
    }
    removals.removeWork(job.run.first());
    followed.remove(job.run.id(), job);
    registry.claims.release(job.run.id());
    if (now.isEmpty()) {
      job.task.end(JobRecords.dropped(job.run));
    } else if (now.getFirst().status() == ModelRecord.Status.FAILED) {
      job.task.end(
          new SqlRecException(
              ErrorCode.EXECUTION, job.run.describe() + " failed: " + now.getFirst().failure()));
    } else {
      if (!now.getFirst().metrics().isEmpty()) {
        job.task.report(
            "Metrics: " + now.getFirst().metrics().toString().replaceAll("^\\{|}$", ""));
      }
      job.task.end(null);
    }
  }

  /** Whoever drops a job in a cluster removes it, and its name may be another job's by now. */
  private void stopForgotten() {
    List<String> before = List.copyOf(manifests);
    Set<String> recorded =
        registry.checkpoints().stream()
            .filter(checkpoint -> checkpoint.status() != ModelRecord.Status.SUCCEEDED)
            .map(ModelRecord.Checkpoint::manifest)
            .collect(Collectors.toSet());
    manifests.addAll(recorded);
    for (String manifest : before) {
      if (!recorded.contains(manifest)) {
        manifests.remove(manifest);
        if (registry.onPlatform(models -> models.isOnOneMachine(manifest))) {
          removals.removeJob(manifest, _ -> {});
        }
      }
    }
  }

  private Followed follow(Run run) {
    return followed.computeIfAbsent(run.id(), _ -> new Followed(run));
  }
}
