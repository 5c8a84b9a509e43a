package sqlrec.udf.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.codec.json.Json;

/**
 * JSON as plain values: maps in the order of their keys, lists, strings, booleans, null, and
 * numbers as {@link Long} where they are integers that fit and otherwise as {@link BigDecimal}.
 */
public final class JsonTree {
  private JsonTree() {}

  /**
   * Reads exactly one value, or throws {@link ErrorCode#BAD_VALUE} saying where the text goes
   * wrong.
   */
  public static @Nullable Object parse(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    try (JsonParser parser = Json.parser(bytes, 0, bytes.length)) {
      parser.nextToken();
      Object value = read(parser);
      Json.requireEnd(parser);
      return value;
    } catch (IOException e) {
      throw Json.malformed(e);
    } catch (NumberFormatException e) {
      throw new SqlRecException(ErrorCode.BAD_VALUE, "a number in the JSON is out of range", e);
    }
  }

  private static @Nullable Object read(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          parser.nextToken();
          members.put(name, read(parser));
        }
        yield members;
      }
      case START_ARRAY -> {
        List<@Nullable Object> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          elements.add(read(parser));
        }
        yield elements;
      }
      case VALUE_STRING -> parser.getText();
      case VALUE_NUMBER_INT ->
          parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? parser.getDecimalValue()
              : Long.valueOf(parser.getLongValue());
      case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NULL -> null;
      case null, default -> throw Json.unexpected(parser, "a JSON value");
    };
  }

  /** A string as it is, and any other value as JSON. */
  public static String text(Object value) {
    return value instanceof String text ? text : Json.capture(generator -> write(generator, value));
  }

  public static void write(JsonGenerator generator, @Nullable Object value) throws IOException {
    switch (value) {
      case Map<?, ?> members -> {
        generator.writeStartObject();
        for (Map.Entry<?, ?> member : members.entrySet()) {
          generator.writeFieldName((String) member.getKey());
          write(generator, member.getValue());
        }
        generator.writeEndObject();
      }
      case List<?> elements -> {
        generator.writeStartArray();
        for (Object element : elements) {
          write(generator, element);
        }
        generator.writeEndArray();
      }
      case null, default -> generator.writeObject(value);
    }
  }
}
