package sqlrec.connector.fs.location;

import java.util.List;
import java.util.function.Consumer;

/** The files that a table's {@code path} stands for. */
public interface Location {
  /** Hands over the file itself, or a folder's files in path order. They are readable meanwhile. */
  void withFiles(Consumer<List<DataFile>> reader);

  /** Markers such as {@code _SUCCESS}, checksums, and the folders of unfinished jobs. */
  static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("_");
  }
}
