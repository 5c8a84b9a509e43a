package sqlrec.udf.scalar;

import static sqlrec.api.table.DataType.VARCHAR;

import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.codec.json.Json;
import sqlrec.udf.json.JsonPath;
import sqlrec.udf.json.JsonTree;
import sqlrec.udf.support.LastResult;

/** Functions that write JSON text or pick values out of it. */
public enum JsonScalar implements Family {
  JSON_STRING,
  JSON_QUOTE,
  JSON_UNQUOTE,
  GET_JSON_OBJECT;

  @Override
  public ScalarCall declare(Signature call) {
    return switch (this) {
      case JSON_STRING -> {
        DataType type = call.type(0);
        yield call.takes(type).gives(VARCHAR, a -> Json.text(a.value(0), type));
      }
      case JSON_QUOTE -> call.takes(VARCHAR).gives(VARCHAR, a -> Json.text(a.text(0), VARCHAR));
      case JSON_UNQUOTE ->
          call.takes(VARCHAR)
              .gives(
                  VARCHAR, a -> parseOrNull(a.text(0)) instanceof String text ? text : a.text(0));
      case GET_JSON_OBJECT -> {
        LastResult<String, JsonPath> paths = new LastResult<>(JsonPath::new);
        yield call.takes(VARCHAR, VARCHAR)
            .gives(
                VARCHAR,
                a -> {
                  Object found = paths.of(a.text(1)).find(parseOrNull(a.text(0)));
                  return found == null ? null : JsonTree.text(found);
                });
      }
    };
  }

  private static @Nullable Object parseOrNull(String text) {
    try {
      return JsonTree.parse(text);
    } catch (SqlRecException notJson) {
      return null;
    }
  }
}
