package sqlrec.compiler.aggregate;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.runtime.JsonFunctions;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** {@code JSON_ARRAYAGG(value)} and {@code JSON_OBJECTAGG(key VALUE value)}. */
final class JsonAggregate implements RowFold.State {
  private final boolean ofObject;
  private final boolean keepsNulls;
  private final boolean takesJson;
  private final List<@Nullable Object> elements = new ArrayList<>(0);
  private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

  /** With {@code takesJson}, a value is JSON text that is nested, and not quoted as a string. */
  JsonAggregate(boolean ofObject, boolean keepsNulls, boolean takesJson) {
    this.ofObject = ofObject;
    this.keepsNulls = keepsNulls;
    this.takesJson = takesJson;
  }

  @Override
  public void add(@Nullable Object[] arguments) {
    Object cell = arguments[arguments.length - 1];
    if (cell == null && !keepsNulls) {
      return;
    }
    Object value = takesJson && cell instanceof String json ? JsonFunctions.dejsonize(json) : cell;
    if (!ofObject) {
      elements.add(value);
    } else if (arguments[0] != null) {
      members.put(String.valueOf(arguments[0]), value);
    } else {
      throw new SqlRecException(ErrorCode.BAD_VALUE, "a key of JSON_OBJECTAGG is NULL");
    }
  }

  @Override
  public Object result() {
    return JsonFunctions.jsonize(ofObject ? members : elements);
  }
}
