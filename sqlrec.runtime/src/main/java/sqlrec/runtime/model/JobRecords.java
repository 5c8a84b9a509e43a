package sqlrec.runtime.model;

import java.util.List;
import java.util.Map;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;

/** Writes a job's progress to its checkpoints' records, for as long as the job is this engine's. */
record JobRecords(Registry registry) {
  boolean isOurs(Run run) {
    return run.isCurrentAmong(registry.checkpoints()) && registry.claims.hold(run.id());
  }

  void requireOurs(Run run) {
    if (!isOurs(run)) {
      throw dropped(run);
    }
  }

  void store(
      Run run,
      String manifest,
      ModelRecord.Status status,
      Map<String, Double> metrics,
      String failure) {
    long now = System.currentTimeMillis();
    Edit edit =
        putting(
            run.checkpoints().stream()
                .map(
                    old ->
                        new ModelRecord.Checkpoint(
                            old.model(),
                            old.name(),
                            old.modelDdl(),
                            old.ddl(),
                            old.isExport(),
                            manifest,
                            status,
                            metrics,
                            failure,
                            old.createdAt(),
                            now))
                .toList());
    registry.generations.change(
        Registry.ENGINE,
        live -> {
          // The lock is lost with the connection that holds it.
          if (!run.isCurrentAmong(Registry.checkpointsIn(live.definitions()))) {
            throw dropped(run);
          }
          return edit;
        });
  }

  static SqlRecException dropped(Run run) {
    return new SqlRecException(
        ErrorCode.CANCELLED, run.describe() + " was dropped before its job ended");
  }

  static Edit putting(List<ModelRecord.Checkpoint> checkpoints) {
    return new Edit(
        checkpoints.stream().<Entry>map(Entry.Checkpoint::new).toList(), List.of(), List.of());
  }
}
