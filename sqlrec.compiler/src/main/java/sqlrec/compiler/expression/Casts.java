package sqlrec.compiler.expression;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;
import sqlrec.compiler.analysis.Types;

/** {@code CAST} of boxed cells. Unlike a store's conversion, it cuts the fraction off a number. */
public final class Casts {
  private Casts() {}

  public static @Nullable Object cast(@Nullable Object cell, DataType from, DataType to) {
    if (cell == null) {
      return null;
    }
    if (to.kind().isInteger() && (cell instanceof Double || cell instanceof Float)) {
      double number = ((Number) cell).doubleValue();
      return Values.convert(number < 0 ? Math.ceil(number) : Math.floor(number), to);
    }
    if (to.kind().isInteger() && cell instanceof BigDecimal decimal) {
      return Values.convert(decimal.setScale(0, RoundingMode.DOWN), to);
    }
    if (from.kind() == TypeKind.ARRAY
        && to.kind() == TypeKind.ARRAY
        && (to.element().kind().isInteger() || from.element().kind() == TypeKind.BOOLEAN)) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (Object element : (List<?>) cell) {
        elements.add(cast(element, from.element(), to.element()));
      }
      return elements;
    }
    if (cell instanceof Boolean flag && to.kind() == TypeKind.VARCHAR) {
      return flag ? "TRUE" : "FALSE";
    }
    if (cell instanceof Boolean flag && to.kind().isNumber()) {
      return Values.convert(flag ? 1 : 0, to);
    }
    return cell instanceof Number number && to.kind() == TypeKind.BOOLEAN
        ? Boolean.valueOf(number.doubleValue() != 0)
        : Values.convert(cell, from, to);
  }

  /**
   * The body of a {@code CAST} or {@code TRY_CAST} call. A string type's length cuts, and never
   * pads.
   */
  static ScalarCall call(RexCall call) {
    DataType from = Types.of(call.getOperands().getFirst().getType());
    DataType to = Types.of(call.getType());
    int length = SqlTypeUtil.isCharacter(call.getType()) ? call.getType().getPrecision() : -1;
    boolean lenient = call.getKind() == SqlKind.SAFE_CAST;
    return new ScalarCall(
        to,
        List.of(from),
        true,
        (context, arguments) -> {
          try {
            Object cell = cast(arguments[0], from, to);
            return length >= 0 && cell instanceof String text
                ? Text.substring(text, 1, length)
                : cell;
          } catch (SqlRecException refusal) {
            if (lenient) {
              return null;
            }
            throw refusal;
          }
        });
  }
}
