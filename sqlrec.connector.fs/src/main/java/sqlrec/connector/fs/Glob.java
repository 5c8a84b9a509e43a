package sqlrec.connector.fs;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.parquet.io.SeekableInputStream;
import sqlrec.connector.fs.location.DataFile;
import sqlrec.connector.fs.location.Location;

/** Expands {@code *} and {@code ?} name by name, so that only the folders on the way are listed. */
final class Glob {
  private Glob() {}

  static List<AnyPath> matches(AnyPath pattern) {
    AnyPath parent = pattern.parent();
    if (parent == null || !isPattern(pattern.location())) {
      return pattern.exists() ? List.of(pattern) : List.of();
    }
    String wanted = pattern.name();
    List<AnyPath> found = new ArrayList<>();
    for (AnyPath folder : matches(parent)) {
      if (isPattern(wanted)) {
        folder.names().stream()
            .filter(name -> !Location.isHidden(name))
            .filter(regex(wanted).asMatchPredicate())
            .forEach(name -> found.add(folder.child(name)));
      } else if (folder.isFolder() && folder.child(wanted).exists()) {
        found.add(folder.child(wanted));
      }
    }
    return found;
  }

  /**
   * A match's files. A folder such as {@code day=1} that the pattern matched still gives a column.
   */
  static Location filesOf(AnyPath match, AnyPath pattern) {
    List<String> given = List.of(pattern.location().split("/", -1));
    List<String> folders =
        Stream.of(match.location().split("/", -1))
            .skip(given.stream().takeWhile(name -> !isPattern(name)).count())
            .toList();
    return reader ->
        match
            .files()
            .withFiles(
                files ->
                    reader.accept(
                        files.stream().<DataFile>map(file -> new Within(folders, file)).toList()));
  }

  private static boolean isPattern(String text) {
    return text.contains("*") || text.contains("?");
  }

  private static Pattern regex(String name) {
    return Pattern.compile(
        Pattern.quote(name).replaceAll("\\*+", "\\\\E.*\\\\Q").replace("?", "\\E.\\Q"));
  }

  private record Within(List<String> outer, DataFile file) implements DataFile {
    @Override
    public String name() {
      return file.name();
    }

    @Override
    public List<String> folders() {
      return Stream.concat(outer.stream(), file.folders().stream()).toList();
    }

    @Override
    public long length() throws IOException {
      return file.length();
    }

    @Override
    public SeekableInputStream open() throws IOException {
      return file.open();
    }
  }
}
