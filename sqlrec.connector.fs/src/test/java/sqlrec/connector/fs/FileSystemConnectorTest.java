package sqlrec.connector.fs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sqlrec.connector.fs.FileTables.load;
import static sqlrec.connector.fs.FileTables.open;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;

class FileSystemConnectorTest {
  private static final Schema ITEMS =
      Schema.of(new Field("id", DataType.BIGINT), new Field("title", DataType.VARCHAR));
  private static final List<List<Object>> CLEAN =
      List.of(List.of(1L, "Café, \"noir\"\nII"), Arrays.asList(2L, null));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,title\n1,\"Café, \"\"noir\"\"\nII\"\n2,\n",
        "\uFEFF\"id\",title\r\n1,\"Café, \"\"noir\"\"\r\nII\"\r\n2,",
        "\n,\nid,title\n\n1,\"Café, \"\"noir\"\"\nII\"\n ,\n2,\n\n",
        " TITLE ,notes,Id,\n\"Café, \"\"noir\"\"\nII\",x, 1,\n,,2.0,\n",
        "key,name\n1,\"Café, \"\"noir\"\"\nII\"\n2,\n"
      })
  void aFileAsPeopleSaveItReadsLikeACleanOne(String text) throws IOException {
    assertThat(load(ITEMS, write("items.csv", text))).isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      id;title/1;a              | 1 | set 'csv.field-delimiter' = ';'
      id::title/1::a            | 1 | set 'csv.field-delimiter' = '::'
      Items of May/id,title/1,a | 1 | set 'csv.skip-lines' if a title
      Items,May/id,title/1,a    | 2 | set 'csv.skip-lines' = '1'
      1,a/2,b                   | 1 | set 'csv.header' = 'false'
      id,titel/1,a              | 1 | no column `title`; did you mean `titel`?
      id,title,ID/1,a,2         | 1 | names `id` twice
      id,title/1,"a/b"//2       | 5 | the row has 1 field, but the header has 2
      id,title/1,a,b            | 2 | needs quotes
      id,title/1,a/id,title     | 3 | the header is repeated
      id,title/1,a/2,"b/3,c     | 3 | a quoted field is not closed
      id,title/one,a            | 2 | column `id`: cannot convert 'one' to BIGINT
      id,title/1.23457E+15,a    | 2 | plain digits
      """)
  void anAmbiguousFileIsRefusedWithItsLineAndCause(String lines, int line, String cause)
      throws IOException {
    String file = write("items.csv", lines.replace('/', '\n'));
    assertThatThrownBy(() -> load(ITEMS, file))
        .hasMessageStartingWith(file + ", line " + line + ": ")
        .hasMessageContaining(cause);
  }

  @Test
  void optionsSetDelimiterCharsetHeaderAndQuoting() throws IOException {
    String file =
        Files.writeString(folder.resolve("u.item"), "1\t\"Heat\" II\n2\tMisérables\n", ISO_8859_1)
            .toString();

    assertThat(
            load(
                ITEMS,
                file,
                "csv.field-delimiter",
                "\\t",
                "csv.charset",
                "latin1",
                "csv.header",
                "false",
                "csv.quote-character",
                ""))
        .containsExactly(List.of(1L, "\"Heat\" II"), List.of(2L, "Misérables"));
    assertThatThrownBy(() -> load(ITEMS, file)).hasMessageContainingAll("line 2", "'csv.charset'");
  }

  @Test
  void aDelimiterMayHaveSeveralCharacters() throws IOException {
    String file = write("movies.dat", "id::title\n1::Alien: Resurrection\n2:::-)\n3::End:");

    assertThat(load(ITEMS, file, "csv.field-delimiter", "::"))
        .containsExactly(
            List.of(1L, "Alien: Resurrection"), List.of(2L, ":-)"), List.of(3L, "End:"));
    assertThatThrownBy(() -> open(ITEMS, file, "csv.field-delimiter", "\",\""))
        .hasMessageContaining("must not hold the 'csv.quote-character'");
  }

  @Test
  void linesAboveTheHeaderAreSkippedWhateverTheyHoldAndAreStillCounted() throws IOException {
    String top = "\uFEFF12\" items, \"May\r\n\r\nid,title\r\n";

    assertThat(load(ITEMS, write("a.csv", top + "1,a"), "csv.skip-lines", "2"))
        .containsExactly(List.of(1L, "a"));
    assertThatThrownBy(() -> load(ITEMS, write("b.csv", top + "x,a"), "csv.skip-lines", "2"))
        .hasMessageContaining("line 4: column `id`");
  }

  @Test
  void aSpaceAfterEachDelimiterIsDroppedOnlyIfTheHeaderHasItToo() throws IOException {
    assertThat(load(ITEMS, write("a.csv", "id, title\n1, a"))).containsExactly(List.of(1L, "a"));
    assertThat(load(ITEMS, write("b.csv", "id,title\n1, a"))).containsExactly(List.of(1L, " a"));
    String quoted = write("c.csv", "id, title\n1, \"a\"");
    assertThatThrownBy(() -> load(ITEMS, quoted)).hasMessageContaining("remove the space");
  }

  @Test
  void arraysAreJsonAndTimesAreIsoText() throws IOException {
    Schema schema =
        Schema.of(
            new Field("tags", DataType.array(DataType.INTEGER)), new Field("day", DataType.DATE));

    assertThat(load(schema, write("a.csv", "tags,day\n\"[1, 2]\",1970-01-03")))
        .containsExactly(List.of(List.of(1, 2), 2));
  }

  @Test
  void aFolderIsReadInPathOrderWithoutItsMarkerFiles() throws IOException {
    write("a b/2.csv", "title,id\nb,2");
    write("a b/1.csv", "id,title\n1,a");
    write("a b/_SUCCESS", "done");
    write("a b/.trash/1.csv", "old");

    assertThat(load(ITEMS, folder.resolve("a b").toUri().toString()))
        .containsExactly(List.of(1L, "a"), List.of(2L, "b"));
  }

  @Test
  void aFileWhoseNameEndsInGzIsUnpacked() throws IOException {
    Path file = folder.resolve("items.csv.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write("id,title\n1,a".getBytes(ISO_8859_1));
    }

    assertThat(load(ITEMS, file)).containsExactly(List.of(1L, "a"));
  }

  @Test
  void aFolderOfParquetIsNotReadAsCsvByDefault() throws IOException {
    write("part-0.snappy.parquet", "PAR1");

    assertThatThrownBy(() -> load(ITEMS, folder)).hasMessageEndingWith("'format' = 'parquet'");
  }

  @Test
  void aTableWithNoPathStartsEmpty() {
    assertThat(load(ITEMS, "")).isEmpty();
  }

  @Test
  void badDefinitionsAreRefusedByName() {
    assertThatThrownBy(() -> open(ITEMS, "a", "format", "orc"))
        .hasMessageContaining("'orc' is not supported");
    assertThatThrownBy(() -> open(ITEMS, "s3a://a/b")).hasMessageContaining("s3a://");
    assertThatThrownBy(() -> open(ITEMS, "a", "csv.charset", "klingon"))
        .hasMessageContaining("csv.charset is 'klingon'");
    assertThatThrownBy(() -> open(ITEMS, "a", "csv.field-delimiter", ""))
        .hasMessageContaining("one character");
  }

  private String write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text).toString();
  }
}
