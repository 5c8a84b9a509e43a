package sqlrec.runtime.model;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.service.ModelFolder;
import sqlrec.runtime.service.ModelFolders;

/**
 * Removes checkpoints with their jobs and files, and no file that the catalog does not account for.
 * What cannot be removed is a warning, so that a lost cluster or disk blocks no drop.
 */
record Removals(Registry registry) {
  /**
   * Removes checkpoints in one change with another edit. The caller holds the lock.
   *
   * @param guard throws if the change may not be made
   */
  void replace(
      Requester requester,
      List<ModelRecord.Checkpoint> old,
      Edit with,
      Consumer<Definitions> guard) {
    Set<Definition.Key> removed = new LinkedHashSet<>(with.removed());
    old.forEach(checkpoint -> removed.add(checkpoint.key()));
    with.changed().forEach(entry -> removed.remove(entry.key()));
    Function<Generation, Edit> editor =
        live -> {
          guard.accept(live.definitions());
          return new Edit(with.changed(), List.copyOf(removed), List.of());
        };
    Consumer<String> warnings = requester.progress()::report;
    registry.generations.rehearse(requester.caller(), editor);
    old.stream()
        .filter(checkpoint -> checkpoint.status() != ModelRecord.Status.SUCCEEDED)
        .map(ModelRecord.Checkpoint::manifest)
        .distinct()
        .forEach(manifest -> removeJob(manifest, warnings));
    registry.generations.change(requester.caller(), editor);
    List<String> kept = keptBeside(with);
    for (ModelRecord.Checkpoint checkpoint : old) {
      attempt(
          "The files of " + Entry.describe(checkpoint.key()),
          warnings,
          () -> registry.runOnFolders(folders -> removeFiles(checkpoint, kept, folders)));
    }
  }

  /** The model and its checkpoints are gone. */
  void removeFolder(Entry.Model model, Consumer<String> warnings) {
    attempt(
        "The files of " + Entry.describe(model.key()),
        warnings,
        () ->
            registry.runOnFolders(
                folders -> {
                  ModelFolder folder = folders.of(model.definition());
                  if (!folders.deleteIfEmpty(folder, "")) {
                    Registry.warn(
                        warnings, folder.location() + " stays, since it holds other files");
                  }
                }));
  }

  void removeJob(String manifest, Consumer<String> warnings) {
    attempt("Any objects of the job", warnings, () -> registry.removeFromPlatform(manifest));
  }

  /** A job that outlived its model may have made the model's folder again. */
  void removeWork(ModelRecord.Checkpoint checkpoint) {
    attempt(
        "The working files of " + Entry.describe(checkpoint.key()),
        _ -> {},
        () -> {
          ModelFolder folder = registry.folderOf(checkpoint);
          ModelFolder.delete(folder.work(checkpoint.createdAt()));
          Definition.Key model = Entry.key(Definition.Kind.MODEL, checkpoint.model());
          if (registry.definitions().find(model) == null) {
            ModelFolder.deleteIfEmpty(folder.path());
          }
        });
  }

  /** An export's parts share a folder, which goes with the last of them. */
  private void removeFiles(
      ModelRecord.Checkpoint checkpoint, List<String> kept, ModelFolders folders) {
    ModelFolder folder = registry.folderOf(checkpoint);
    ModelFolder.delete(folder.work(checkpoint.createdAt()));
    Stream.of(registry.outputOf(checkpoint), checkpoint.name())
        .filter(name -> kept.stream().noneMatch(other -> holds(folder.locationOf(name), other)))
        .findFirst()
        .ifPresent(
            name -> {
              folders.delete(folder, name);
              int end = name.lastIndexOf('/');
              while (end > 0 && folders.deleteIfEmpty(folder, name.substring(0, end))) {
                end = name.lastIndexOf('/', end - 1);
              }
            });
  }

  /** The places of all models and checkpoints. In a catalog of SQLRec 0.1.x they may overlap. */
  private List<String> keptBeside(Edit edit) {
    Definitions rest =
        registry.definitions().with(List.of(), edit.changed().stream().map(Entry::key).toList());
    List<ModelRecord.Checkpoint> checkpoints = Registry.checkpointsIn(rest);
    return rest.all(Entry.Model.class).stream()
        .flatMap(
            model -> {
              ModelFolder folder = registry.entries().folders().of(model.definition());
              return Stream.concat(
                  Stream.of(folder.location()),
                  checkpoints.stream()
                      .filter(checkpoint -> checkpoint.model().equals(model.key().name()))
                      .map(checkpoint -> folder.locationOf(checkpoint.name())));
            })
        .toList();
  }

  private static boolean holds(String folder, String other) {
    return (other + "/").startsWith(folder + "/");
  }

  private static void attempt(String what, Consumer<String> warnings, Runnable removal) {
    try {
      removal.run();
    } catch (SqlRecException failure) {
      Registry.warn(warnings, what + " stay: " + failure.reason());
    }
  }
}
