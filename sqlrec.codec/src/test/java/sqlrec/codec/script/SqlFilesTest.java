package sqlrec.codec.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.api.SqlText;

class SqlFilesTest {
  @TempDir Path folder;
  private final List<String> warnings = new ArrayList<>();

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private List<SqlText> read(Path root) {
    return SqlFiles.readFolder(root, Map.of(), warnings::add);
  }

  @Test
  void readsTheSqlFilesOfATreeInPathOrder() throws IOException {
    write("b.SQL", "3");
    write("a/z.sql", "2");
    write("a/b/c.sql", "1");
    write("notes.txt", "0");

    assertThat(read(folder)).extracting(SqlText::text).containsExactly("1", "2", "3");
  }

  @Test
  void aByteOrderMarkAndCarriageReturnsMakeNoDifference() throws IOException {
    Path file = write("a.sql", "\uFEFFSELECT 'é\r\n';\r\n");

    assertThat(read(folder)).containsExactly(new SqlText("SELECT 'é\n';\n", file.toString(), 1, 1));
  }

  @Test
  void variablesAreReplacedOnceAndAnUnsetOneStays() throws IOException {
    Path file = write("a.sql", "${A} ${B} ${B}");

    assertThat(SqlFiles.readFile(file, Map.of("A", "$1\\${B}"), warnings::add).text())
        .isEqualTo("$1\\${B} ${B} ${B}");
    assertThat(warnings).containsExactly(file + ": ${B} is not set, so it stays as written");
  }

  @Test
  void errorsNameTheFileOrFolder() throws IOException {
    Path latin = Files.writeString(folder.resolve("a.sql"), "é", ISO_8859_1);
    Path missing = folder.resolve("missing");

    assertThatThrownBy(() -> read(folder))
        .hasMessage("cannot read " + latin + ": it is not UTF-8 text");
    assertThatThrownBy(() -> read(missing)).hasMessage("folder " + missing + " does not exist");
    assertThatThrownBy(() -> read(latin)).hasMessage(latin + " is not a folder");
    assertThatThrownBy(() -> SqlFiles.readFile(missing, Map.of(), warnings::add))
        .hasMessage("cannot read " + missing + ": it does not exist");
  }

  @Test
  void aConfigMapMountGivesEachCurrentFileOnce() throws IOException {
    write("..old/a.sql", "old");
    write("..new/a.sql", "new");
    Files.createSymbolicLink(folder.resolve("..data"), Path.of("..new"));
    Path link = Files.createSymbolicLink(folder.resolve("a.sql"), Path.of("..data/a.sql"));

    assertThat(read(folder)).containsExactly(new SqlText("new", link.toString(), 1, 1));
  }

  @Test
  void linksAndLoopsDoNotRepeatAFile() throws IOException {
    Path file = write("a/a.sql", "once");
    Files.createSymbolicLink(folder.resolve("a/up"), folder);
    Files.createSymbolicLink(folder.resolve("b.sql"), file);

    assertThat(read(folder)).extracting(SqlText::origin).containsExactly(file.toString());
  }
}
