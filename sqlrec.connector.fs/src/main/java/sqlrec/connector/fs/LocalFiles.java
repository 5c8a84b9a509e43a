package sqlrec.connector.fs;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** The files that a table's {@code path} stands for. */
record LocalFiles(Path root) {
  private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+)://");

  static LocalFiles at(String path) {
    var scheme = SCHEME.matcher(path);
    if (scheme.lookingAt() && !scheme.group(1).equalsIgnoreCase("file")) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED,
          "'path' starts with "
              + scheme.group()
              + ", which is not supported; use a local path or a file:// URI");
    }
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

  /**
   * The file itself, or a folder's files in path order, without markers such as {@code _SUCCESS}.
   */
  List<Path> list() {
    if (!Files.isDirectory(root)) {
      return List.of(root);
    }
    try (Stream<Path> tree = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      return tree.filter(file -> !Files.isDirectory(file) && !isHidden(root.relativize(file)))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw unreadable(root, e);
    } catch (UncheckedIOException e) {
      throw unreadable(root, requireNonNull(e.getCause()));
    }
  }

  static SqlRecException unreadable(Path file, IOException failure) {
    String cause =
        switch (failure) {
          case NoSuchFileException _ -> "it does not exist";
          case AccessDeniedException _ -> "permission denied";
          default -> String.valueOf(failure.getMessage());
        };
    return new SqlRecException(
        ErrorCode.STORE, "cannot read " + file.toAbsolutePath() + ": " + cause, failure);
  }

  private static boolean isHidden(Path relative) {
    for (Path name : relative) {
      if (name.toString().startsWith(".") || name.toString().startsWith("_")) {
        return true;
      }
    }
    return false;
  }
}
