package sqlrec.runtime.model;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.runtime.service.ModelFolder;

/** A job's files: the place for them, what it starts from, and what becomes of those it leaves. */
record JobFolders(Registry registry, JobRecords records) {
  void requirePlace(JobPlan plan, boolean isNew) {
    ModelFolder folder = plan.recipe().folder();
    registry.runOnFolders(
        folders -> {
          if (registry.generations.live().extensions().models().hasCluster(registry.settings)) {
            folders.requireSharedWithPods(folder);
          }
          if (isNew && folders.exists(folder, plan.output())) {
            throw new SqlRecException(
                ErrorCode.ALREADY_EXISTS,
                "%s exists, and is no checkpoint of model `%s`; move it, or choose another name"
                    .formatted(folder.locationOf(plan.output()), plan.model()));
          }
        });
  }

  /** Fills the job's own folder, and gives the files of its training data. */
  List<Path> prepare(JobPlan plan, Run run, @Nullable TrainingData data, Task task) {
    ModelFolder folder = plan.recipe().folder();
    long began = run.first().createdAt();
    // With the lock, a drop comes wholly before this or takes the folder with it.
    registry.runLocked(
        () -> {
          records.requireOurs(run);
          try {
            Files.createDirectories(folder.output(began));
          } catch (IOException e) {
            throw ModelFolder.unwritable(e);
          }
        });
    if (!folder.isLocal() && !plan.base().isEmpty()) {
      registry.runOnFolders(folders -> folders.copy(folder, plan.base(), plan.baseFolder(began)));
    }
    List<Path> files = new ArrayList<>();
    if (data != null) {
      files.add(folder.work(began).resolve("rows.parquet"));
      long rows = data.writeTo(files.getFirst(), task::checkWanted);
      task.report("Wrote " + rows + " rows of training data");
    }
    return files;
  }

  /** Makes the checkpoints of what a job has left, or says what is wrong with that. */
  @Nullable String accept(Run run) {
    ModelFolder folder = registry.folderOf(run.first());
    String name = registry.outputOf(run.first());
    Path made = folder.output(run.first().createdAt());
    // An engine may have stopped right after moving it, and 0.1.x's jobs write in place.
    boolean isInPlace = !Files.exists(made);
    JobOutput output = new JobOutput(isInPlace ? folder.checkpoint(name) : made, name);
    boolean isOnlyRemote =
        isInPlace && !folder.isLocal() && registry.onFolders(all -> all.exists(folder, name));
    Map<String, Double> metrics = Map.of();
    try {
      if (!isOnlyRemote) {
        run.checkpoints().forEach(checkpoint -> output.requireFiles(checkpoint.name()));
        metrics = output.metrics();
      }
    } catch (SqlRecException unusable) {
      return unusable.reason();
    }
    if (!isInPlace) {
      registry.runOnFolders(folders -> folders.publish(folder, made, name));
    }
    records.store(run, run.first().manifest(), ModelRecord.Status.SUCCEEDED, metrics, "");
    return null;
  }
}
