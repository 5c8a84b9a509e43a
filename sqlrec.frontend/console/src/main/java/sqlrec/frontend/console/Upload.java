package sqlrec.frontend.console;

import static sqlrec.frontend.console.Answers.object;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.Role;
import sqlrec.codec.script.Quotes;

/** Installs a posted jar, as {@code INSTALL BUNDLE} would from a file of that name. */
final class Upload {
  /** The name is kept, since it names a plain jar's bundle. */
  private static final Pattern FILE_NAME =
      Pattern.compile("(?i)[\\p{L}\\p{N}][\\p{L}\\p{N} _.+()-]{0,150}\\.jar");

  private Upload() {}

  static Object install(Visit visit, String fileName) {
    visit.caller().require(Role.ADMIN, "uploading a bundle");
    if (!FILE_NAME.matcher(fileName).matches()) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          "`%s` is no jar's name: expected letters, digits, dots and dashes that end in .jar"
              .formatted(fileName));
    }
    try {
      // Only the server's user can open it.
      Path folder = Files.createTempDirectory("sqlrec-upload");
      Path file = folder.resolve(fileName);
      try {
        Files.write(file, visit.request().body());
        String statement = "INSTALL BUNDLE " + Quotes.literal(file.toString());
        return object("msg", Grid.text(visit.run(statement), 0, 0));
      } finally {
        Files.deleteIfExists(file);
        Files.delete(folder);
      }
    } catch (IOException e) {
      throw new SqlRecException(ErrorCode.STORE, "cannot keep the upload: " + e, e);
    }
  }
}
