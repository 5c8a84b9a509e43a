package sqlrec.connector.fs;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.codec.disk.Disk;
import sqlrec.connector.fs.location.LocalFiles;
import sqlrec.connector.fs.location.Location;

/** A place on the server's own machine. */
final class LocalPath extends AnyPath {
  private final Path path;

  LocalPath(Path path) {
    this.path = path.toAbsolutePath().normalize();
  }

  @Override
  public String location() {
    return path.toString();
  }

  @Override
  public String realLocation() {
    Path existing = path;
    while (!Files.exists(existing)) {
      existing = requireNonNull(existing.getParent());
    }
    try {
      return existing.toRealPath().resolve(existing.relativize(path)).toString();
    } catch (IOException e) {
      throw cannot("resolve", e);
    }
  }

  @Override
  public AnyPath child(String name) {
    return new LocalPath(path.resolve(name));
  }

  @Override
  public boolean exists() {
    return Files.exists(path);
  }

  @Override
  public boolean isFolder() {
    return Files.isDirectory(path);
  }

  @Override
  public Instant modified() {
    try {
      return Files.getLastModifiedTime(path).toInstant();
    } catch (IOException e) {
      throw cannot("read", e);
    }
  }

  @Override
  public List<String> names() {
    if (!isFolder()) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(path)) {
      return entries.map(entry -> String.valueOf(entry.getFileName())).sorted().toList();
    } catch (IOException e) {
      throw cannot("list", e);
    }
  }

  @Override
  public void delete() {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      names().forEach(name -> child(name).delete());
    }
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw cannot("remove", e);
    }
  }

  @Override
  @Nullable AnyPath parent() {
    Path parent = path.getParent();
    return parent == null ? null : new LocalPath(parent);
  }

  @Override
  Location files() {
    return new LocalFiles(path);
  }

  @Override
  void create(Content content) throws IOException {
    Path folder = requireNonNull(path.getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(path), 1 << 16)) {
      content.writeTo(out);
    }
  }

  @Override
  void moveTo(AnyPath target) throws IOException {
    Disk.replace(((LocalPath) target).path, path);
  }
}
