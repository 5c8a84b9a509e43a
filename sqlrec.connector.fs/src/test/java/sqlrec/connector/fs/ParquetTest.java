package sqlrec.connector.fs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sqlrec.testkit.Rows.row;

import io.airlift.compress.v3.hadoop.HadoopStreams;
import io.airlift.compress.v3.lz4.Lz4HadoopStreams;
import io.airlift.compress.v3.lzo.LzoHadoopStreams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.api.Settings;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.connector.fs.location.LocalFiles;
import sqlrec.connector.fs.parquet.ParquetCodecs;
import sqlrec.connector.fs.parquet.ParquetFile;
import sqlrec.connector.fs.time.TimeOptions;
import sqlrec.testkit.Rows;

class ParquetTest {
  private static final Schema ITEMS =
      Schema.of(new Field("id", DataType.BIGINT), new Field("title", DataType.VARCHAR));

  @TempDir Path folder;

  @Test
  void theLayoutsOfHiveAndOlderSparkAreRead() throws IOException {
    Path file =
        written(
            """
            optional int96 moment; optional binary title; optional int32 price (DECIMAL(5, 2));
            optional group hive (LIST) { repeated group bag { optional int32 array_element; } }
            optional group avro (LIST) { repeated int32 array; }
            optional group structs (LIST) { repeated group array { required int32 n; } }
            repeated int32 bare;
            optional group counts (MAP) {
              repeated group map (MAP_KEY_VALUE) { required binary key; optional int32 value; } }""",
            row -> {
              row.append("moment", new NanoTime(2_440_589, 1_999_999));
              row.append("title", "é").append("price", -150).append("bare", 4).append("bare", 5);
              Group hive = row.addGroup("hive");
              hive.addGroup("bag").append("array_element", 1);
              hive.addGroup("bag");
              row.addGroup("avro").append("array", 2);
              row.addGroup("structs").addGroup("array").append("n", 3);
              row.addGroup("counts").addGroup("map").append("key", "a").append("value", 6);
            });
    DataType numbers = DataType.array(DataType.INTEGER);
    Schema schema =
        Schema.of(
            new Field("moment", DataType.TIMESTAMP),
            new Field("title", DataType.VARCHAR),
            new Field("price", DataType.decimal(5, 2)),
            new Field("hive", numbers),
            new Field("avro", numbers),
            new Field("structs", DataType.VARCHAR),
            new Field("bare", numbers),
            new Field("counts", DataType.map(DataType.VARCHAR, DataType.INTEGER)));

    assertThat(load(schema, file))
        .containsExactly(
            row(
                86_400_001L,
                "é",
                new BigDecimal("-1.50"),
                row(1, null),
                row(2),
                "[{\"n\":3}]",
                row(4, 5),
                Map.of("a", 6)));
  }

  @Test
  void pagesInHadoopsFramesAreUnpacked() throws IOException {
    byte[] page = new byte[1 << 20];
    Random random = new Random(1);
    for (int i = 0; i < page.length; i++) {
      page[i] = (byte) random.nextInt(i < page.length / 2 ? 4 : 256);
    }
    Map<CompressionCodecName, HadoopStreams> codecs =
        Map.of(
            CompressionCodecName.LZ4, new Lz4HadoopStreams(false, 256 << 10),
            CompressionCodecName.LZO, new LzoHadoopStreams());
    for (Map.Entry<CompressionCodecName, HadoopStreams> codec : codecs.entrySet()) {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      // The first frame is not the largest.
      for (int[] part : new int[][] {{0, 1000}, {1000, page.length - 1000}}) {
        try (OutputStream out = codec.getValue().createOutputStream(packed)) {
          out.write(page, part[0], part[1]);
        }
      }

      assertThat(
              new ParquetCodecs()
                  .getDecompressor(codec.getKey())
                  .decompress(BytesInput.from(packed), page.length)
                  .toInputStream()
                  .readAllBytes())
          .isEqualTo(page);
    }
  }

  @Test
  void columnsAndFieldsAreFoundByNameAndConverted() throws IOException {
    Path file =
        written(
            """
            optional group P { optional binary b (STRING); optional int32 a; }
            optional boolean surplus; optional double Id; optional binary tags (STRING);""",
            row -> {
              row.append("Id", 7.0).append("tags", "[1]");
              row.addGroup("P").append("b", "2").append("a", 1);
            });
    Schema pair =
        Schema.of(
            new Field("A", DataType.VARCHAR),
            new Field("b", DataType.BIGINT),
            new Field("c", DataType.DATE));
    Schema schema =
        ITEMS
            .with(new Field("p", DataType.row(pair.fields())))
            .with(new Field("tags", DataType.array(DataType.INTEGER)));

    assertThat(load(schema, file)).containsExactly(row(7L, null, row("1", 2L, null), row(1)));
  }

  @Test
  void aValueOrColumnThatDoesNotFitIsRefusedWithItsPlace() throws IOException {
    Path file =
        written(
            "optional double id; repeated int32 list; optional int64 at;",
            row -> row.append("id", 1.5).append("at", 1_735_689_540L));

    assertThatThrownBy(() -> load(ITEMS, file))
        .hasMessageStartingWith(file + ", row 1: column `id`: cannot convert 1.5");
    assertThatThrownBy(() -> load(Schema.of(new Field("list", DataType.INTEGER)), file))
        .hasMessage(file + ": column `list`: it holds ARRAY<INTEGER>, which is no INTEGER");
    assertThatThrownBy(() -> load(Schema.of(new Field("at", DataType.TIMESTAMP)), file))
        .hasMessageContaining("set 'time-unit'");
    assertThatThrownBy(() -> load(Schema.of(new Field("lists", DataType.INTEGER)), file))
        .hasMessageContainingAll("none of [lists]", "did you mean `list`?");
  }

  @Test
  void aDamagedFileIsRefusedByName() throws IOException {
    Path file = SavedAs.PARQUET.write(folder.resolve("items"), items(0, 1000));
    byte[] whole = Files.readAllBytes(file);
    byte[] flipped = whole.clone();
    flipped[500] ^= 1;

    for (byte[] bytes : List.of(flipped, Arrays.copyOf(whole, whole.length - 1), new byte[3])) {
      Files.write(file, bytes);
      assertThatThrownBy(() -> load(ITEMS, file))
          .hasMessageStartingWith(file.toString())
          .hasMessageContaining("cut short, damaged");
    }
  }

  @Test
  void batchesAreWrittenInOrderAndAreReadInBoundedOnes() {
    Path file = folder.resolve("items");
    new FileSystemConnector()
        .path(file.toString(), Settings.of(Map.of()))
        .writeRows(
            ITEMS,
            Map.of("format", "parquet"),
            false,
            out -> List.of(items(0, 7000), items(7000, 12_000)).forEach(out));
    List<Table> batches = new ArrayList<>();
    new FileScan(new LocalFiles(file), ParquetFile::open, new TimeOptions(null, null, null), ITEMS)
        .scan(batches::add);

    assertThat(batches).extracting(Table::rowCount).containsExactly(5000, 5000, 2000);
    assertThat(Rows.of(Table.concat(ITEMS, batches))).isEqualTo(Rows.of(items(0, 12_000)));
  }

  @Test
  void aWriteThatFailsLeavesTheOlderFileAndNoOther() throws IOException {
    Path file = SavedAs.PARQUET.write(folder.resolve("items"), items(0, 1));
    RuntimeException failure = new RuntimeException("the query failed");
    Consumer<Consumer<Table>> failing =
        out -> {
          out.accept(items(5, 9));
          throw failure;
        };

    assertThatThrownBy(
            () ->
                new FileSystemConnector()
                    .path(file.toString(), Settings.of(Map.of()))
                    .writeRows(ITEMS, Map.of("format", "parquet"), false, failing))
        .isSameAs(failure);
    assertThat(folder.toFile().list()).containsExactly("items");
    assertThat(load(ITEMS, file)).isEqualTo(Rows.of(items(0, 1)));
  }

  private static Table items(long from, long to) {
    return Rows.table(ITEMS, LongStream.range(from, to).mapToObj(id -> row(id, "i" + id)).toList());
  }

  private static List<List<Object>> load(Schema schema, Path file) {
    return FileTables.load(schema, file, "format", "parquet");
  }

  /** One row, by the library that Hive and Spark write with. */
  private Path written(String fields, Consumer<Group> fill) throws IOException {
    Path file = folder.resolve("written");
    MessageType type = MessageTypeParser.parseMessageType("message m { " + fields + " }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withConf(new PlainParquetConfiguration())
            .withType(type)
            .withCodecFactory(new ParquetCodecs())
            .build()) {
      Group row = new SimpleGroup(type);
      fill.accept(row);
      writer.write(row);
    }
    return file;
  }
}
