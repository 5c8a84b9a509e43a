package sqlrec.codec.disk;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Forces files onto the disk, along with the folders' entries by which they are found. */
public final class Disk {
  private Disk() {}

  /** Puts a written file in another's place. After a crash, that place has one of the two whole. */
  public static void replace(Path file, Path written) throws IOException {
    sync(written);
    Files.move(written, file, StandardCopyOption.ATOMIC_MOVE);
    syncEntry(file);
  }

  /** Makes a file's creation or deletion last, even if its folders are new too. */
  public static void syncEntry(Path file) throws IOException {
    if (!FileAttributes.isUnix(file)) {
      // Java cannot open a folder on Windows.
      return;
    }
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    sync(folder);
    // One that this process cannot write has no entry that it made.
    for (Path above = folder.getParent();
        above != null && Files.isWritable(above) && Files.isReadable(above);
        above = above.getParent()) {
      if (!Files.getAttribute(above, "unix:dev").equals(Files.getAttribute(folder, "unix:dev"))) {
        return;
      }
      sync(above);
    }
  }

  private static void sync(Path path) throws IOException {
    // A cancelled statement's thread would close the channel before it could be used.
    boolean wasInterrupted = Thread.interrupted();
    // Windows flushes only what is open for writing.
    try (FileChannel channel = FileChannel.open(path, FileAttributes.isUnix(path) ? READ : WRITE)) {
      channel.force(true);
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
