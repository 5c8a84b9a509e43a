package sqlrec.connector.fs;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.connector.fs.location.HdfsFiles;

/** A place on HDFS. Each call has a client of its own, so none outlives the bundle. */
final class HdfsPath extends AnyPath {
  private final Path uri;
  private final String configFolder;

  private interface Action<T> {
    T on(FileSystem client) throws IOException;
  }

  HdfsPath(Path uri, String configFolder) {
    this.uri = uri;
    this.configFolder = configFolder;
  }

  static HdfsPath at(String location, String configFolder) {
    try {
      return new HdfsPath(new Path(location), configFolder);
    } catch (IllegalArgumentException e) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE, location + " is no URI like hdfs://host:port/path", e);
    }
  }

  @Override
  public String location() {
    return uri.toString();
  }

  @Override
  public String realLocation() {
    return attempt("resolve", client -> "hdfs://" + client.getCanonicalServiceName() + bare());
  }

  @Override
  public AnyPath child(String name) {
    return new HdfsPath(new Path(uri, name), configFolder);
  }

  @Override
  public boolean exists() {
    return attempt("look for", client -> client.exists(bare()));
  }

  @Override
  public boolean isFolder() {
    return attempt("look for", this::isFolder);
  }

  @Override
  public Instant modified() {
    return attempt(
        "read", client -> Instant.ofEpochMilli(client.getFileStatus(bare()).getModificationTime()));
  }

  @Override
  public List<String> names() {
    return attempt(
        "list",
        client ->
            Stream.of(isFolder(client) ? client.listStatus(bare()) : new FileStatus[0])
                .map(entry -> entry.getPath().getName())
                .sorted()
                .toList());
  }

  @Override
  public void delete() {
    attempt("remove", client -> client.delete(bare(), true));
  }

  @Override
  @Nullable AnyPath parent() {
    return uri.isRoot() ? null : new HdfsPath(uri.getParent(), configFolder);
  }

  @Override
  HdfsFiles files() {
    return new HdfsFiles(location(), Map.of(), configFolder);
  }

  @Override
  void create(Content content) throws IOException {
    try (FileSystem client = HdfsFiles.inHadoop(files()::connect);
        OutputStream out = HdfsFiles.inHadoop(() -> client.create(bare()))) {
      content.writeTo(out);
    }
  }

  @Override
  void moveTo(AnyPath target) throws IOException {
    call(
        client -> {
          ((DistributedFileSystem) client)
              .rename(bare(), ((HdfsPath) target).bare(), Options.Rename.OVERWRITE);
          return true;
        });
  }

  private boolean isFolder(FileSystem client) throws IOException {
    return client.exists(bare()) && client.getFileStatus(bare()).isDirectory();
  }

  private Path bare() {
    return Path.getPathWithoutSchemeAndAuthority(uri);
  }

  private <T> T attempt(String verb, Action<T> action) {
    try {
      return call(action);
    } catch (IOException e) {
      throw cannot(verb, e);
    }
  }

  private <T> T call(Action<T> action) throws IOException {
    try (FileSystem client = HdfsFiles.inHadoop(files()::connect)) {
      return HdfsFiles.inHadoop(() -> action.on(client));
    }
  }
}
