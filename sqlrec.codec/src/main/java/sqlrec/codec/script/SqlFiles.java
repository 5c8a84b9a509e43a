package sqlrec.codec.script;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.codec.disk.FileAttributes;

/** Reads SQL files as UTF-8, with {@code ${NAME}} replaced by that environment variable. */
public final class SqlFiles {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Za-z_][A-Za-z0-9_.-]*)}");
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private SqlFiles() {}

  /** Reads every {@code *.sql} file in the tree once, in path order, following symbolic links. */
  public static List<SqlText> readFolder(
      Path folder, Map<String, String> environment, Consumer<String> warnings) {
    if (!Files.isDirectory(folder)) {
      throw new SqlRecException(
          ErrorCode.NOT_FOUND,
          Files.exists(folder)
              ? folder + " is not a folder"
              : "folder " + folder + " does not exist");
    }
    List<Path> files = new ArrayList<>();
    collect(folder, new HashSet<>(), files);
    return files.stream().map(file -> readFile(file, environment, warnings)).toList();
  }

  /** A value that changes when a file in the tree does, and costs no reading. */
  public static Object revision(Path folder) {
    try {
      List<Path> files = new ArrayList<>();
      collect(folder, new HashSet<>(), files);
      List<Object> stamps = new ArrayList<>(files);
      for (Path file : files) {
        stamps.add(FileAttributes.stamp(file));
      }
      return stamps;
    } catch (IOException | SqlRecException failure) {
      return failure.toString();
    }
  }

  /** Reads one file, whose path as given becomes the text's origin. */
  public static SqlText readFile(
      Path file, Map<String, String> environment, Consumer<String> warnings) {
    String text;
    try {
      text = Files.readString(file);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
    String clean =
        (text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text).replace("\r\n", "\n");
    return new SqlText(substitute(clean, file, environment, warnings), file.toString(), 1, 1);
  }

  private static void collect(Path path, Set<Path> seen, List<Path> files) {
    try {
      if (Files.isDirectory(path)) {
        if (seen.add(path.toRealPath())) {
          for (Path entry : entries(path)) {
            collect(entry, seen, files);
          }
        }
      } else if (isSql(path) && seen.add(path.toRealPath())) {
        files.add(path);
      }
    } catch (IOException e) {
      throw unreadable(path, e);
    }
  }

  /** Leaves out names that start with "..", where Kubernetes keeps a mount's old and new copies. */
  private static List<Path> entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(entry -> !entry.getFileName().toString().startsWith(".."))
          .sorted()
          .toList();
    }
  }

  private static boolean isSql(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".sql");
  }

  private static String substitute(
      String text, Path file, Map<String, String> environment, Consumer<String> warnings) {
    Set<String> unset = new HashSet<>();
    return VARIABLE
        .matcher(text)
        .replaceAll(
            match -> {
              String value = environment.get(match.group(1));
              if (value == null && unset.add(match.group(1))) {
                warnings.accept(
                    file + ": " + match.group() + " is not set, so it stays as written");
              }
              return Matcher.quoteReplacement(value == null ? match.group() : value);
            });
  }

  private static SqlRecException unreadable(Path path, IOException failure) {
    String cause =
        switch (failure) {
          case CharacterCodingException _ -> "it is not UTF-8 text";
          case NoSuchFileException _ -> "it does not exist";
          case AccessDeniedException _ -> "permission denied";
          case FileSystemException other -> other.getReason();
          default -> failure.getMessage();
        };
    ErrorCode code =
        failure instanceof NoSuchFileException ? ErrorCode.NOT_FOUND : ErrorCode.INVALID;
    return new SqlRecException(code, "cannot read " + path + ": " + cause, failure);
  }
}
