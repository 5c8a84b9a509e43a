package sqlrec.catalog.database;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** A function's statements as a JSON array of strings. */
final class StatementList {
  /** Whatever was stored must load again, however long. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private StatementList() {}

  static String write(List<String> statements) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeArray(statements.toArray(String[]::new), 0, statements.size());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  static List<String> read(Row function) {
    try (JsonParser json = JSON.createParser(function.content())) {
      List<String> statements = new ArrayList<>();
      boolean isArray = json.nextToken() == JsonToken.START_ARRAY;
      while (json.nextToken() == JsonToken.VALUE_STRING) {
        statements.add(json.getText());
      }
      if (!isArray || !json.hasToken(JsonToken.END_ARRAY)) {
        throw damaged(function, null);
      }
      return statements;
    } catch (IOException e) {
      throw damaged(function, e);
    }
  }

  private static SqlRecException damaged(Row function, @Nullable IOException cause) {
    return new SqlRecException(
        ErrorCode.STORE,
        "the stored statements of function `"
            + function.name()
            + "` are not a JSON array of strings",
        cause);
  }
}
