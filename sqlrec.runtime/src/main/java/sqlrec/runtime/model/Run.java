package sqlrec.runtime.model;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.runtime.definition.Entry;

/** The checkpoints that one job makes, as they were at one moment. */
record Run(List<ModelRecord.Checkpoint> checkpoints) {
  Run {
    checkpoints =
        checkpoints.stream().sorted(Comparator.comparing(ModelRecord.Checkpoint::name)).toList();
  }

  /** SQLRec 0.1.x gives the parts of one export different times, and the same manifest. */
  static List<Run> unfinishedAmong(List<ModelRecord.Checkpoint> all) {
    return all.stream()
        .filter(checkpoint -> checkpoint.status() == ModelRecord.Status.CREATED)
        .collect(
            Collectors.groupingBy(
                checkpoint ->
                    checkpoint.manifest().isEmpty()
                        ? checkpoint.createdAt() + checkpoint.model()
                        : checkpoint.manifest()))
        .values()
        .stream()
        .map(Run::new)
        .toList();
  }

  ModelRecord.Checkpoint first() {
    return checkpoints.getFirst();
  }

  /** The same on every engine, and the name of its claim. */
  String id() {
    return "job " + first().createdAt() + " of " + first().model();
  }

  String describe() {
    return Entry.describe(first().key());
  }

  /** Its checkpoints as they are now, less any that were dropped or begun anew. */
  List<ModelRecord.Checkpoint> among(List<ModelRecord.Checkpoint> all) {
    return all.stream()
        .filter(
            now ->
                checkpoints.stream()
                    .anyMatch(
                        then ->
                            then.key().equals(now.key()) && then.createdAt() == now.createdAt()))
        .toList();
  }

  /** Whether nobody has started, ended or dropped it since. */
  boolean isCurrentAmong(List<ModelRecord.Checkpoint> all) {
    List<ModelRecord.Checkpoint> now = among(all);
    return now.size() == checkpoints.size()
        && now.stream()
            .allMatch(
                checkpoint ->
                    checkpoint.status() == ModelRecord.Status.CREATED
                        && checkpoint.manifest().equals(first().manifest()));
  }
}
