package sqlrec.connector.fs.location;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;

/** A folder on HDFS that is copied or removed as a whole. */
public record HdfsFolder(String uri, Settings settings) {
  private interface Action {
    boolean on(FileSystem client, Path folder) throws IOException;
  }

  public HdfsFolder {
    if (!uri.regionMatches(true, 0, "hdfs:/", 0, "hdfs:/".length())) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED,
          uri.substring(0, uri.indexOf(':') + 1)
              + " is not supported; use a local path, or a file:// or hdfs:// URI");
    }
  }

  public static Optional<String> defaultFileSystem(Settings settings) {
    try {
      return Optional.of(
              HdfsFiles.inHadoop(
                  () -> FileSystem.getDefaultUri(files("", settings).configuration())))
          .filter(server -> !"file".equals(server.getScheme()))
          .map(server -> server.toString().replaceFirst("(?<!/)/$", ""));
    } catch (IOException e) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING, "HADOOP_CONF_DIR cannot be read: " + e.getMessage(), e);
    }
  }

  public boolean exists() {
    return attempt("look for", FileSystem::exists);
  }

  public void download(java.nio.file.Path target) {
    attempt(
        "read",
        (client, folder) -> {
          copyOut(client, folder, target);
          return true;
        });
  }

  public void upload(java.nio.file.Path source) {
    attempt(
        "write",
        (client, folder) -> {
          Path unfinished = new Path(folder.getParent(), "." + folder.getName() + ".part");
          try {
            client.delete(unfinished, true);
            copyIn(client, source, unfinished);
            client.delete(folder, true);
            if (!client.rename(unfinished, folder)) {
              throw new IOException("HDFS would not give " + unfinished + " that name");
            }
            return true;
          } finally {
            client.delete(unfinished, true);
          }
        });
  }

  /** False if it stays, as one that is not empty does without {@code withContent}. */
  public boolean delete(boolean withContent) {
    return attempt(
        "remove",
        (client, folder) -> {
          try {
            client.delete(folder, withContent);
            return true;
          } catch (PathIsNotEmptyDirectoryException _) {
            return false;
          }
        });
  }

  private static void copyOut(FileSystem client, Path folder, java.nio.file.Path target)
      throws IOException {
    Files.createDirectories(target);
    for (FileStatus entry : client.listStatus(folder)) {
      java.nio.file.Path copy = target.resolve(entry.getPath().getName());
      if (entry.isDirectory()) {
        copyOut(client, entry.getPath(), copy);
      } else {
        try (InputStream in = client.open(entry.getPath())) {
          Files.copy(in, copy);
        }
      }
    }
  }

  private static void copyIn(FileSystem client, java.nio.file.Path source, Path folder)
      throws IOException {
    client.mkdirs(folder);
    try (Stream<java.nio.file.Path> entries = Files.list(source)) {
      for (java.nio.file.Path entry : entries.toList()) {
        Path copy = new Path(folder, entry.getFileName().toString());
        if (Files.isDirectory(entry)) {
          copyIn(client, entry, copy);
        } else {
          try (OutputStream out = client.create(copy)) {
            Files.copy(entry, out);
          }
        }
      }
    }
  }

  private boolean attempt(String verb, Action action) {
    try (FileSystem client = HdfsFiles.inHadoop(files(uri, settings)::connect)) {
      return HdfsFiles.inHadoop(() -> action.on(client, new Path(new Path(uri).toUri().getPath())));
    } catch (IOException e) {
      String cause = e.toString().lines().findFirst().orElse("");
      throw new SqlRecException(ErrorCode.STORE, "cannot " + verb + " " + uri + ": " + cause, e);
    }
  }

  private static HdfsFiles files(String uri, Settings settings) {
    return new HdfsFiles(uri, Map.of(), settings.get(Settings.HADOOP_CONF_DIR));
  }
}
