package sqlrec.runtime.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.RemoteFolders;
import sqlrec.api.model.ModelDefinition;

/**
 * Finds models' folders, and moves checkpoints in and out, be they local or on HDFS. A name is
 * relative to the model's folder, and the empty one stands for that folder.
 */
public record ModelFolders(Settings settings, @Nullable RemoteFolders connector) {
  private static final String BASE_WITH_A_METASTORE = "/user/sqlrec/models";

  /** A stored format. No given path is taken for it, since those are stored absolute. */
  private static final String IN_DATA_FOLDER = "data-folder:models/";

  public ModelFolder of(ModelDefinition model) {
    String given = model.options().get(ModelFolder.OPTION);
    return given == null ? standard(model.name()) : at(given);
  }

  /** The folder of a model that names none. */
  public ModelFolder standard(String model) {
    ModelFolder.requireModelName(model);
    String base = settings.get(Settings.MODEL_BASE_PATH);
    if (base.isEmpty()) {
      if (settings.get(Settings.HIVE_METASTORE_URI).isEmpty()) {
        return inDataFolder(model);
      }
      base = BASE_WITH_A_METASTORE;
    }
    String server =
        base.startsWith("/") && connector != null
            ? connector.defaultFileSystem(settings).orElse("")
            : "";
    return at(server + base.replaceFirst("/$", "") + "/" + model);
  }

  /**
   * How the catalog names a model's folder. One that lies in the data folder must not name that, or
   * a copy would use the original's files. Replicas share a catalog but no data folder.
   */
  public String toStored(String model, ModelFolder folder) {
    Path models = settings.get(Settings.DATA_DIR).toAbsolutePath().normalize().resolve("models");
    boolean movesWithTheCatalog =
        settings.get(Settings.META_DB_URL).isEmpty()
            && folder.location().equals(models + "/" + model);
    return movesWithTheCatalog ? IN_DATA_FOLDER + model : folder.location();
  }

  /** Undoes {@link #toStored}, for this engine's data folder. */
  public ModelDefinition fromStored(ModelDefinition model) {
    if (!(IN_DATA_FOLDER + model.name()).equals(model.options().get(ModelFolder.OPTION))) {
      return model;
    }
    return placed(model, inDataFolder(model.name()).location());
  }

  public static ModelDefinition placed(ModelDefinition model, String location) {
    Map<String, String> options = new LinkedHashMap<>(model.options());
    options.put(ModelFolder.OPTION, location);
    return new ModelDefinition(model.name(), model.columns(), options);
  }

  public boolean exists(ModelFolder folder, String name) {
    return folder.isLocal()
        ? Files.exists(folder.path().resolve(name), LinkOption.NOFOLLOW_LINKS)
        : remote().exists(folder.locationOf(name), settings);
  }

  /** Puts what a job has made in its place, whole or not at all. */
  public void publish(ModelFolder folder, Path made, String name) {
    if (!folder.isLocal()) {
      remote().upload(made, folder.locationOf(name), settings);
      return;
    }
    Path place = folder.checkpoint(name);
    try {
      Files.createDirectories(place.resolve("..").normalize());
      Files.move(made, place, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw ModelFolder.unwritable(e);
    }
  }

  /** Copies a checkpoint that is not local into a folder, replacing whatever that holds. */
  public void copy(ModelFolder folder, String checkpoint, Path target) {
    ModelFolder.requireCheckpointName(checkpoint);
    Path unfinished = target.resolveSibling(".copy-" + UUID.randomUUID());
    try {
      remote().download(folder.locationOf(checkpoint), unfinished, settings);
      ModelFolder.delete(target);
      Files.move(unfinished, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw ModelFolder.unwritable(e);
    } finally {
      ModelFolder.delete(unfinished);
    }
  }

  /** Where the pods of a service read a checkpoint. A copy stays until that is dropped. */
  public Path forPods(ModelFolder folder, String checkpoint) {
    requireSharedWithPods(folder);
    Path place = folder.checkpoint(checkpoint);
    if (!folder.isLocal() && !Files.isDirectory(place)) {
      copy(folder, checkpoint, place);
    }
    return place;
  }

  public void requireSharedWithPods(ModelFolder folder) {
    if (!folder.isLocal() && settings.get(Settings.CLIENT_DIR).isEmpty()) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING,
          "pods reach "
              + folder.location()
              + " through copies on a volume that they share with the engine; set CLIENT_DIR and CLIENT_PVC_NAME");
    }
  }

  public void delete(ModelFolder folder, String checkpoint) {
    ModelFolder.delete(folder.checkpoint(checkpoint));
    if (!folder.isLocal()) {
      remote().delete(folder.locationOf(checkpoint), settings);
    }
  }

  /** False if the folder stays. */
  public boolean deleteIfEmpty(ModelFolder folder, String name) {
    boolean isGone = ModelFolder.deleteIfEmpty(folder.path().resolve(name));
    return folder.isLocal() ? isGone : remote().deleteIfEmpty(folder.locationOf(name), settings);
  }

  private ModelFolder inDataFolder(String model) {
    return at(settings.get(Settings.DATA_DIR) + "/models/" + model);
  }

  private RemoteFolders remote() {
    if (connector == null) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED, "a folder that is not local needs the connector `filesystem`");
    }
    return connector;
  }

  private ModelFolder at(String location) {
    try {
      if (!ModelFolder.isRemote(location)) {
        Path path = Path.of(location.replaceFirst("^file:(//)?", "")).toAbsolutePath().normalize();
        return new ModelFolder(path.toString(), path);
      }
      String uri = location.replaceFirst("/+$", "");
      String shared = settings.get(Settings.CLIENT_DIR);
      Path root = shared.isEmpty() ? settings.get(Settings.DATA_DIR) : Path.of(shared);
      String name = UUID.nameUUIDFromBytes(uri.getBytes(UTF_8)).toString();
      return new ModelFolder(uri, root.toAbsolutePath().resolve("model-copies").resolve(name));
    } catch (InvalidPathException e) {
      throw new SqlRecException(ErrorCode.BAD_VALUE, "the model's folder: " + e.getReason(), e);
    }
  }
}
