package sqlrec.sqltest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Table;
import sqlrec.codec.json.Json;
import sqlrec.codec.json.RowWriter;

/** A result as a client sees it, compared with expected JSON. Numbers compare by value. */
record JsonRows(List<String> columns, String text) {
  private static final double TOLERANCE = 1e-6;

  static JsonRows of(Table table) {
    RowWriter writer = new RowWriter(table.schema());
    return new JsonRows(table.schema().names(), Json.capture(out -> writer.writeArray(out, table)));
  }

  /** An expected row is an object, in which NULLs may be left out, or an array of all cells. */
  boolean match(String expected, boolean inOrder) {
    List<?> unmatched = parse(text);
    for (Object wanted : parse(expected)) {
      int candidates = inOrder ? Math.min(1, unmatched.size()) : unmatched.size();
      int found = 0;
      while (found < candidates && !sameRow(wanted, (Map<?, ?>) unmatched.get(found))) {
        found++;
      }
      if (found == candidates) {
        return false;
      }
      unmatched.remove(found);
    }
    return unmatched.isEmpty();
  }

  private boolean sameRow(Object wanted, Map<?, ?> row) {
    return same(wanted, wanted instanceof List ? columns.stream().map(row::get).toList() : row);
  }

  private static boolean same(@Nullable Object wanted, @Nullable Object actual) {
    if (wanted instanceof Map<?, ?> left && actual instanceof Map<?, ?> right) {
      return Stream.concat(left.keySet().stream(), right.keySet().stream())
          .allMatch(key -> same(left.get(key), right.get(key)));
    }
    if (wanted instanceof List<?> left && actual instanceof List<?> right) {
      return left.size() == right.size()
          && IntStream.range(0, left.size()).allMatch(i -> same(left.get(i), right.get(i)));
    }
    if (wanted instanceof BigDecimal left && actual instanceof BigDecimal right) {
      // Only a number written with a fraction may be a little off.
      double allowed = left.scale() > 0 ? TOLERANCE * Math.max(1, left.abs().doubleValue()) : 0;
      return left.subtract(right).abs().doubleValue() <= allowed;
    }
    return Objects.equals(wanted, actual);
  }

  private static List<?> parse(String json) {
    byte[] bytes = json.getBytes(UTF_8);
    try (JsonParser parser = Json.parser(bytes, 0, bytes.length)) {
      parser.nextToken();
      return (List<?>) Objects.requireNonNull(read(parser));
    } catch (IOException e) {
      throw new AssertionError("not JSON: " + json, e);
    }
  }

  private static @Nullable Object read(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_ARRAY -> {
        List<@Nullable Object> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          elements.add(read(parser));
        }
        yield elements;
      }
      case START_OBJECT -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          parser.nextToken();
          members.put(key, read(parser));
        }
        yield members;
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_STRING -> parser.getText();
      default -> null;
    };
  }
}
