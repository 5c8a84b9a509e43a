package sqlrec.testkit;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Values;

/** For each type, the values that stores and clients tend to get wrong. */
final class Samples {
  static final List<DataType> TYPES =
      List.of(
          DataType.BOOLEAN,
          DataType.TINYINT,
          DataType.SMALLINT,
          DataType.INTEGER,
          DataType.BIGINT,
          DataType.FLOAT,
          DataType.DOUBLE,
          DataType.decimal(24, 4),
          DataType.VARCHAR,
          DataType.VARBINARY,
          DataType.DATE,
          DataType.TIME,
          DataType.TIMESTAMP,
          DataType.array(DataType.BIGINT),
          DataType.array(DataType.FLOAT),
          DataType.array(DataType.VARCHAR),
          DataType.map(DataType.VARCHAR, DataType.INTEGER),
          DataType.row(
              List.of(new Field("n", DataType.INTEGER), new Field("s", DataType.VARCHAR))));

  /** No two are equal under any collation, and several mean something in a query language. */
  static final List<String> TEXT_KEYS =
      List.of(
          "a",
          "two words",
          "it's \"x\"",
          "'; DROP TABLE t; --",
          "{\"$ne\": null}",
          "$id",
          "b:c/../*[?]",
          "100%_\\",
          "é茶😀");

  private static final long ABOVE_DOUBLES = (1L << 53) + 1;

  private Samples() {}

  static List<Object> of(DataType type) {
    return plain(type).stream().map(value -> requireNonNull(Values.convert(value, type))).toList();
  }

  static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<?> plain(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> List.of(true, false);
      case TINYINT -> List.of(-128, 0, 1, 127);
      case SMALLINT -> List.of(-32_768, 0, 1, 32_767);
      case INTEGER -> List.of(Integer.MIN_VALUE, -1, 0, 2, 10, Integer.MAX_VALUE);
      case BIGINT -> List.of(Long.MIN_VALUE, 0, ABOVE_DOUBLES - 1, ABOVE_DOUBLES, Long.MAX_VALUE);
      case FLOAT -> List.of(-1.5f, 0f, 0.1f, 0.12345679f, 16_777_216f, 3e38f);
      case DOUBLE -> List.of(-1e300, 0.0, 2.5e-4, 0.1, 0.3, 0.1 + 0.2, 3.0);
      case DECIMAL ->
          List.of("-0.0001", "0", "0.1", "12345678901234567890.1234", "12345678901234567890.1235");
      case VARCHAR ->
          List.of(
              "",
              "a",
              "A",
              "a ",
              "ab",
              "aXb",
              "a%b",
              "a_b",
              "B",
              "e",
              "é",
              "10",
              "9",
              "null",
              "!",
              "a\\b",
              "a.*",
              "it's \"x\"",
              "a\nb",
              "$a",
              "\uFFFD",
              "😀");
      case VARBINARY ->
          List.of(ByteBuffer.wrap(new byte[] {0, -1, 39, 92}), ByteBuffer.wrap(new byte[] {1}));
      case DATE -> List.of("1500-03-01", "1969-12-31", "1970-01-01", "2024-02-29", "9999-12-31");
      case TIME -> List.of("00:00:00", "02:30:00.001", "23:59:59.999");
      case TIMESTAMP ->
          // The last two fall in the hours that American and European clocks skip.
          List.of(
              "1969-12-31 23:59:59.999",
              "1970-01-01 00:00:00",
              "2024-03-10 02:30:00",
              "2024-03-31 02:30:00.001");
      case ARRAY ->
          List.of(
              List.of(),
              plain(type.element()),
              Arrays.asList(null, plain(type.element()).getLast()));
      case MAP -> List.of(Map.of(), Map.of("a", 1, "A b", 2));
      case ROW -> List.of(List.of(1, "a"), Arrays.asList(null, "b"));
      case NULL -> List.of();
    };
  }
}
