package sqlrec.connector.fs.location;

import java.io.IOException;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.SeekableInputStream;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** A file or folder of the server's own machine. */
public record LocalFiles(Path root) implements Location {
  public static LocalFiles at(String path) {
    try {
      boolean isUri = path.toLowerCase(Locale.ROOT).startsWith("file:/");
      return new LocalFiles(isUri ? Path.of(URI.create(path.replace(" ", "%20"))) : Path.of(path));
    } catch (IllegalArgumentException e) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING,
          "path is '" + path + "': expected a local path, or a URI like file:///data/items.csv",
          e);
    }
  }

  @Override
  public void withFiles(Consumer<List<DataFile>> reader) {
    reader.accept(Files.isDirectory(root) ? list() : List.of(new LocalFile(root, List.of())));
  }

  private List<DataFile> list() {
    List<Path> found = new ArrayList<>();
    try {
      Files.walkFileTree(
          root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new Finder(root, found));
    } catch (IOException e) {
      throw DataFile.unreadable(root.toAbsolutePath().toString(), e);
    }
    List<DataFile> files = new ArrayList<>();
    for (Path file : found.stream().sorted().toList()) {
      List<String> names = new ArrayList<>();
      root.relativize(file).forEach(name -> names.add(name.toString()));
      files.add(new LocalFile(file, names.subList(0, names.size() - 1)));
    }
    return files;
  }

  /** Enters no hidden folder, which may be unreadable, or vanish as its job ends. */
  private static final class Finder extends SimpleFileVisitor<Path> {
    private final Path root;
    private final List<Path> found;

    Finder(Path root, List<Path> found) {
      this.root = root;
      this.found = found;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      return isHidden(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      if (!isHidden(file)) {
        found.add(file);
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path entry, IOException failure) throws IOException {
      if (!isHidden(entry)) {
        throw failure;
      }
      return FileVisitResult.CONTINUE;
    }

    private boolean isHidden(Path entry) {
      return !entry.equals(root) && Location.isHidden(String.valueOf(entry.getFileName()));
    }
  }

  private record LocalFile(Path path, List<String> folders) implements DataFile {
    @Override
    public String name() {
      return path.toAbsolutePath().toString();
    }

    @Override
    public long length() throws IOException {
      return Files.size(path);
    }

    @Override
    public SeekableInputStream open() throws IOException {
      SeekableByteChannel channel = Files.newByteChannel(path);
      return new DelegatingSeekableInputStream(Channels.newInputStream(channel)) {
        @Override
        public long getPos() throws IOException {
          return channel.position();
        }

        @Override
        public void seek(long position) throws IOException {
          channel.position(position);
        }
      };
    }
  }
}
