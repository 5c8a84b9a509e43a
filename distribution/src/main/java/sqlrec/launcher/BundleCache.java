package sqlrec.launcher;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A folder for Felix's own files that no other process is using. The system drops a lock however
 * its holder ends, so there are never more folders than processes that once ran together.
 */
record BundleCache(Path folder, FileChannel lock) implements AutoCloseable {
  static BundleCache claim(Path parent) throws IOException {
    Files.createDirectories(parent);
    for (int slot = 0; ; slot++) {
      FileChannel lock = FileChannel.open(parent.resolve(slot + ".lock"), CREATE, WRITE);
      if (lock.tryLock() != null) {
        return new BundleCache(parent.resolve(Integer.toString(slot)), lock);
      }
      lock.close();
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
