package sqlrec.codec.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.FloatVector;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;

class RowJsonTest {
  private static final Schema GOODS =
      Schema.of(
          new Field("id", DataType.BIGINT),
          new Field("name", DataType.VARCHAR),
          new Field("stock", DataType.INTEGER),
          new Field("weight", DataType.FLOAT));

  private final Map<Integer, String> rejected = new LinkedHashMap<>();

  @Test
  void everyTypeIsWrittenInTheStoredLayoutAndReadsBack() {
    Schema schema =
        Schema.of(
            new Field("id", DataType.BIGINT),
            new Field("text", DataType.VARCHAR),
            new Field("none", DataType.INTEGER),
            new Field("on", DataType.BOOLEAN),
            new Field("f", DataType.FLOAT),
            new Field("d", DataType.DOUBLE),
            new Field("price", DataType.decimal(6, 2)),
            new Field("day", DataType.DATE),
            new Field("raw", DataType.VARBINARY),
            new Field("vector", DataType.array(DataType.FLOAT)),
            new Field("tags", DataType.array(DataType.VARCHAR)),
            new Field("map", DataType.map(DataType.INTEGER, DataType.DOUBLE)),
            new Field(
                "pair",
                DataType.row(
                    List.of(new Field("a", DataType.INTEGER), new Field("b", DataType.VARCHAR)))));
    Table table =
        new TableBuilder(schema, 1)
            .addRow(
                9007199254740993L,
                "茶 \"🍵\"\n",
                null,
                true,
                0.1f,
                2.5e-4,
                new BigDecimal("1.50"),
                3,
                ByteBuffer.wrap(new byte[] {-1, 0}),
                new FloatVector(new float[] {3f}),
                Arrays.asList("x", null),
                Map.of(7, 1.0),
                Arrays.asList(null, "y"))
            .build();

    Documents written = new RowWriter(schema).writeEach(table);

    assertThat(written.text(0))
        .isEqualTo(
            """
        {"id":9007199254740993,"text":"茶 \\"🍵\\"\\n","on":true,"f":0.1,"d":2.5E-4,"price":1.50,"day":3,\
        "raw":"/wA=","vector":[3.0],"tags":["x",null],"map":{"7":1.0},"pair":{"b":"y"}}""");
    Table read = new RowReader(schema).readEach(written, this::reject);
    assertThat(read.row(0)).isEqualTo(table.row(0));
    assertThat(read.column(9).get(0)).isInstanceOf(FloatVector.class);
  }

  @Test
  void randomRowsSurviveARoundTrip() {
    Random random = new Random(1);
    TableBuilder builder = new TableBuilder(GOODS, 0);
    for (int i = 0; i < 2000; i++) {
      int[] points =
          random.ints(random.nextInt(9), 0, random.nextBoolean() ? 128 : 0x1ffff).toArray();
      builder.addRow(
          random.nextLong(),
          new String(points, 0, points.length),
          random.nextBoolean() ? null : random.nextInt(),
          random.nextFloat());
    }
    Table table = builder.build();

    Table read = new RowReader(GOODS).readEach(new RowWriter(GOODS).writeEach(table), this::reject);

    assertThat(rejected).isEmpty();
    assertThat(rows(read)).isEqualTo(rows(table));
  }

  @Test
  void keysComeInAnyOrderAndValuesAreConverted() {
    assertThat(
            read(
                " { \"weight\": 2, \"more\": {\"id\": [1]}, \"id\": \"7\", \"NAME\": \"no\", \"stock\": 3.0 } ",
                "{\"name\":1.50}",
                "{\"name\":{\"a\": [1.10, \"\\u003c\"]},\"id\":1,\"id\":null}"))
        .containsExactly(
            Arrays.asList(7L, null, 3, 2f),
            Arrays.asList(null, "1.50", null, null),
            Arrays.asList(null, "{\"a\":[1.10,\"<\"]}", null, null));
  }

  @Test
  void aBadDocumentSpoilsNoOther() {
    List<List<Object>> rows =
        read(
            "{\"id\":1}",
            "{\"id\":2",
            "}",
            "",
            "{\"id\":3}",
            "{\"id\":4}{\"id\":5}",
            "[]",
            "{\"id\":6,\"stock\":3000000000}",
            "{\"weight\":1e99}",
            "{\"id\":1e99999999999}",
            "{\"id\":7}");

    assertThat(rows).extracting(List::getFirst).containsExactly(1L, 3L, 7L);
    assertThat(rejected).containsOnlyKeys(1, 2, 3, 5, 6, 7, 8, 9);
    assertThat(rejected.get(1)).startsWith("malformed JSON at line 1").doesNotContain("Source");
    assertThat(rejected.get(7))
        .isEqualTo("column `stock`: cannot convert 3000000000 to INTEGER: it is out of range");
    assertThat(rejected.get(8)).contains("`weight`", "out of range");
  }

  @Test
  void anErrorInAnArrayNamesRowAndColumn() throws IOException {
    byte[] json = "[{\"id\":1},{\"id\":[2]}]".getBytes(UTF_8);
    try (JsonParser parser = Json.parser(json, 0, json.length)) {
      parser.nextToken();
      assertThatThrownBy(() -> new RowReader(GOODS).readArray(parser))
          .hasMessage("row 2: column `id`: expected BIGINT, found an array");
    }
  }

  @Test
  void notANumberCannotBeWritten() {
    Table table = new TableBuilder(GOODS, 1).addRow(1L, "a", 1, Float.NaN).build();
    assertThatThrownBy(() -> new RowWriter(GOODS).writeEach(table))
        .hasMessage("column `weight`: JSON cannot hold NaN");
  }

  private List<List<Object>> read(String... texts) {
    Documents documents = new Documents(0, 0);
    for (String text : texts) {
      documents.add(ByteBuffer.wrap(text.getBytes(UTF_8)));
    }
    return rows(new RowReader(GOODS).readEach(documents, this::reject));
  }

  private void reject(int document, SqlRecException cause) {
    rejected.put(document, cause.getMessage());
  }

  private static List<List<Object>> rows(Table table) {
    return IntStream.range(0, table.rowCount())
        .mapToObj(row -> Arrays.asList(table.row(row)))
        .toList();
  }
}
