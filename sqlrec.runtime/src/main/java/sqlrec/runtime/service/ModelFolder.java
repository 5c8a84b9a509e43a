package sqlrec.runtime.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.codec.disk.Folders;

/**
 * Where a model's files lie. No name that a statement gives leads out of it.
 *
 * @param location an absolute path, or the URI of a folder on HDFS
 * @param path the same path, or for a URI the local folder that holds working copies
 */
public record ModelFolder(String location, Path path) {
  public static final String OPTION = "MODEL_PATH";

  private static final Pattern REMOTE = Pattern.compile("(?s)(?!file:)[a-zA-Z][\\w+.-]*://.*");

  /** Names that start with a dot are left to the engine's own files. */
  private static final Pattern PLAIN_NAME =
      Pattern.compile("[^./\\\\\\p{Cntrl}][^/\\\\\\p{Cntrl}]*");

  private static final int LONGEST_NAME_BYTES = 200;
  private static final int DELETE_ATTEMPTS = 5;

  public static boolean isRemote(String location) {
    return REMOTE.matcher(location).matches();
  }

  static void requireModelName(String name) {
    requireName("model", name, List.of(name));
  }

  public static void requireCheckpointName(String name) {
    requireName("checkpoint", name, List.of(name.split("/", -1)));
  }

  /** Whether one of two names, of checkpoints or of folders, is the other or lies inside it. */
  public static boolean overlap(String one, String other) {
    return (one + "/").startsWith(other + "/") || (other + "/").startsWith(one + "/");
  }

  /** Removes a file or a folder, if it is there, and follows no link. */
  public static void delete(Path path) {
    // A writer that has not yet heard of the drop may add or rename a file meanwhile.
    for (int attempt = 1; Files.exists(path, LinkOption.NOFOLLOW_LINKS); attempt++) {
      try {
        Folders.delete(path);
      } catch (IOException | UncheckedIOException e) {
        if (attempt >= DELETE_ATTEMPTS) {
          throw unremovable(path, e);
        }
      }
    }
  }

  /** False if the folder stays. */
  public static boolean deleteIfEmpty(Path path) {
    try {
      if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        Files.deleteIfExists(path);
      }
      return !Files.exists(path, LinkOption.NOFOLLOW_LINKS);
    } catch (DirectoryNotEmptyException _) {
      return false;
    } catch (IOException e) {
      throw unremovable(path, e);
    }
  }

  public static SqlRecException unwritable(IOException cause) {
    return new SqlRecException(
        ErrorCode.STORE, "cannot write in the model's folder: " + cause, cause);
  }

  public boolean isLocal() {
    return !isRemote(location);
  }

  /** The empty name gives the model's own. */
  public String locationOf(String name) {
    return name.isEmpty() ? location : location + "/" + name;
  }

  public Path checkpoint(String name) {
    requireCheckpointName(name);
    return path.resolve(name);
  }

  /** Holds the files of the job that began at that time, until it ends. */
  public Path work(long began) {
    return path.resolve(".data-" + began);
  }

  /** What a job fills. One that was given up and runs on can so harm no checkpoint. */
  public Path output(long began) {
    return work(began).resolve("output");
  }

  private static SqlRecException unremovable(Path path, Exception cause) {
    return new SqlRecException(ErrorCode.STORE, "cannot remove " + path + ": " + cause, cause);
  }

  private static void requireName(String kind, String name, List<String> parts) {
    if (name.getBytes(UTF_8).length > LONGEST_NAME_BYTES) {
      throw new SqlRecException(
          ErrorCode.LIMIT, "a " + kind + "'s name has at most " + LONGEST_NAME_BYTES + " bytes");
    }
    if (!parts.stream().allMatch(PLAIN_NAME.asMatchPredicate())) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "`%s` cannot name a %s: its files must lie in a folder of that name, which may not be empty, start with a dot or leave the folder above it"
              .formatted(name, kind));
    }
  }
}
