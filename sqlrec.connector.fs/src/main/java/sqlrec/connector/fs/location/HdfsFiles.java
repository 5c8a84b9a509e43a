package sqlrec.connector.fs.location;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.SeekableInputStream;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.lib.hadoop.Hadoop;

/**
 * A file or folder on HDFS. Tables are read rarely, so each reading has a client of its own, and
 * none is left to close when the bundle is replaced.
 *
 * @param properties Hadoop's settings, which override those of the folder
 * @param configFolder where {@code core-site.xml} and {@code hdfs-site.xml} lie, or empty
 */
public record HdfsFiles(String path, Map<String, String> properties, String configFolder)
    implements Location {
  /**
   * Hadoop's own limits suit a batch job: it would try a silent server for a quarter of an hour.
   */
  private static final Map<String, String> LIMITS =
      Map.of(
          "ipc.client.connect.timeout", "10000",
          "ipc.client.connect.max.retries", "1",
          "ipc.client.connect.max.retries.on.timeouts", "0",
          "ipc.client.rpc-timeout.ms", "30000",
          "dfs.client.socket-timeout", "30000",
          "dfs.client.failover.max.attempts", "4");

  @Override
  public void withFiles(Consumer<List<DataFile>> reader) {
    try (FileSystem client = inHadoop(this::connect)) {
      reader.accept(inHadoop(() -> list(client)));
    } catch (IOException e) {
      throw DataFile.unreadable(path, e);
    }
  }

  public FileSystem connect() throws IOException {
    Configuration configuration = configuration();
    URI address = new Path(path).toUri();
    URI server = address.getAuthority() == null ? FileSystem.getDefaultUri(configuration) : address;
    if (!"hdfs".equalsIgnoreCase(server.getScheme())) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING,
          path
              + " names no server; write hdfs://host:port/path, or set HADOOP_CONF_DIR to a folder whose core-site.xml has fs.defaultFS");
    }
    FileSystem client = new DistributedFileSystem();
    client.initialize(server, configuration);
    return client;
  }

  Configuration configuration() {
    Configuration limits = new Configuration(false);
    LIMITS.forEach(limits::set);
    Configuration configuration = new Configuration();
    configuration.addResource(limits);
    if (!configFolder.isEmpty()) {
      Stream.of("core-site.xml", "hdfs-site.xml")
          .map(name -> java.nio.file.Path.of(configFolder, name))
          .filter(Files::exists)
          .forEach(file -> configuration.addResource(new Path(file.toUri())));
      // How to log in is one choice for the whole process, so no table's options take part in it.
      UserGroupInformation.setConfiguration(new Configuration(configuration));
    }
    properties.forEach(configuration::set);
    return configuration;
  }

  private List<DataFile> list(FileSystem client) throws IOException {
    FileStatus root = client.getFileStatus(new Path(new Path(path).toUri().getPath()));
    return root.isDirectory()
        ? list(client, root, List.of())
        : List.of(new HdfsFile(client, root, List.of()));
  }

  private static List<DataFile> list(FileSystem client, FileStatus folder, List<String> folders)
      throws IOException {
    FileStatus[] entries =
        client.listStatus(folder.getPath(), entry -> !Location.isHidden(entry.getName()));
    // A slash sorts as it does in a local path.
    Arrays.sort(
        entries,
        Comparator.comparing(
            entry -> entry.getPath().getName() + (entry.isDirectory() ? "/" : "")));
    List<DataFile> files = new ArrayList<>();
    for (FileStatus entry : entries) {
      if (entry.isDirectory()) {
        List<String> deeper = new ArrayList<>(folders);
        deeper.add(entry.getPath().getName());
        files.addAll(list(client, entry, deeper));
      } else {
        files.add(new HdfsFile(client, entry, folders));
      }
    }
    return files;
  }

  /** Hadoop reports an unknown host or a bad setting with an unchecked exception. */
  public static <T> T inHadoop(Hadoop.Call<T> call) throws IOException {
    try {
      return Hadoop.call(call);
    } catch (SqlRecException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private record HdfsFile(FileSystem client, FileStatus status, List<String> folders)
      implements DataFile {
    @Override
    public String name() {
      return status.getPath().toString();
    }

    @Override
    public long length() {
      return status.getLen();
    }

    @Override
    public SeekableInputStream open() throws IOException {
      FSDataInputStream bytes = inHadoop(() -> client.open(status.getPath()));
      return new DelegatingSeekableInputStream(bytes) {
        @Override
        public long getPos() throws IOException {
          return bytes.getPos();
        }

        @Override
        public void seek(long position) throws IOException {
          bytes.seek(position);
        }
      };
    }
  }
}
