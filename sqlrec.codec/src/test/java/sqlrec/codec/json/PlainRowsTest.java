package sqlrec.codec.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

class PlainRowsTest {
  private static final Schema SCHEMA =
      Schema.of(
          new Field("id", DataType.BIGINT),
          new Field("n", DataType.INTEGER),
          new Field("on", DataType.BOOLEAN),
          new Field("f", DataType.FLOAT),
          new Field("d", DataType.DOUBLE),
          new Field("a\"b", DataType.VARCHAR),
          new Field("tags", DataType.array(DataType.VARCHAR)),
          new Field("ids", DataType.array(DataType.INTEGER)),
          new Field("vector", DataType.array(DataType.FLOAT)));
  private static final String[] ODD_VALUES =
      ("null -0 -0.0 007 1. .5 1e 1E400 3.5e38 1e-50 2147483648 -9223372036854775808 16777217"
              + " 9223372036854775808 18446744073709551617 9007199254740993 \"é\" \"a\\n\" \"\""
              + " \"12\" [] [null] [1,] [[1]] {} true tru -")
          .split(" ");
  private static final String STRAY = "{}[]\",: \n\\.-e01";

  private final Random random = new Random(13);
  private final PlainRows plain = new PlainRows(SCHEMA);

  @Test
  void whateverItReadsTheParserReadsAlike() throws IOException {
    int read = 0;
    for (int round = 0; round < 20_000; round++) {
      String text = damaged(randomRow());
      Documents documents = new Documents(0, 0);
      documents.add(ByteBuffer.wrap(text.getBytes(UTF_8)));
      documents.add(ByteBuffer.wrap("\"}".getBytes(UTF_8)));
      Table rows = plain.readLeading(documents);
      if (rows.rowCount() > 0) {
        read++;
        assertThat(rows.rowCount()).isEqualTo(1);
        assertThat(rows.row(0)).as(text).isEqualTo(parsed(text).row(0));
      }
    }
    assertThat(read).isBetween(5_000, 15_000);
  }

  private String randomRow() {
    String space = random.nextBoolean() ? " " : "";
    String[] values = {
      "" + (random.nextLong() >> random.nextInt(64)),
      "" + (random.nextInt() >> random.nextInt(32)),
      "" + random.nextBoolean(),
      real(),
      real(),
      "\"t" + random.nextInt(5000) + "\"",
      "[\"Aa\"," + space + "\"BB\"]",
      "[" + random.nextInt() + "]",
      "[" + (real() + "," + space).repeat(random.nextInt(20)) + real() + "]"
    };
    StringJoiner row = new StringJoiner("," + space, "{", "}");
    for (int column = 0; column < values.length; column++) {
      String value =
          random.nextInt(20) == 0 ? ODD_VALUES[random.nextInt(ODD_VALUES.length)] : values[column];
      if (random.nextInt(5) > 0) {
        row.add(Json.text(SCHEMA.name(column), DataType.VARCHAR) + ":" + space + value);
      }
    }
    return row.toString();
  }

  private String real() {
    double number = random.nextGaussian() * Math.pow(10, random.nextInt(-5, 10));
    return switch (random.nextInt(3)) {
      case 0 -> "" + number;
      case 1 -> "" + (float) number;
      default -> "" + (long) number;
    };
  }

  private String damaged(String text) {
    int at = random.nextInt(text.length());
    return switch (random.nextInt(8)) {
      case 0 -> text.substring(0, at);
      case 1 -> text.substring(0, at) + text.substring(at + 1);
      case 2, 3 ->
          text.substring(0, at) + STRAY.charAt(random.nextInt(STRAY.length())) + text.substring(at);
      default -> text;
    };
  }

  private static Table parsed(String row) throws IOException {
    byte[] json = ("[" + row + "]").getBytes(UTF_8);
    try (JsonParser parser = Json.parser(json, 0, json.length)) {
      parser.nextToken();
      return new RowReader(SCHEMA).readArray(parser);
    }
  }
}
