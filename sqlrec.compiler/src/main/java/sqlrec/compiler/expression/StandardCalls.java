package sqlrec.compiler.expression;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Values;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.operator.order.CellOrder;

/**
 * Standard operators on boxed cells, where Calcite's own are slow or count or convert differently.
 */
final class StandardCalls {
  /** A dot outside square brackets. */
  private static final Pattern DOT = Pattern.compile("\\.(?![^\\[]*])");

  private final RexCall call;
  private final DataType type;

  private StandardCalls(RexCall call) {
    this.call = call;
    this.type = Types.of(call.getType());
  }

  /**
   * Null for an operator that is left to Calcite. Flags such as {@code BOTH} are not among the
   * parameters.
   */
  static @Nullable ScalarCall of(RexCall call) {
    return new StandardCalls(call).find();
  }

  private @Nullable ScalarCall find() {
    return switch (call.getKind()) {
      case CAST, SAFE_CAST -> call.operandCount() == 1 ? Casts.call(call) : null;
      case ARRAY_VALUE_CONSTRUCTOR ->
          new ScalarCall(
              type, all(type.element()), false, (context, cells) -> Arrays.asList(cells));
      case ROW ->
          new ScalarCall(
              type,
              type.parts().stream().map(Field::type).toList(),
              false,
              (context, cells) -> Arrays.asList(cells));
      case MAP_VALUE_CONSTRUCTOR ->
          new ScalarCall(
              type,
              IntStream.range(0, call.operandCount())
                  .mapToObj(i -> type.parts().get(i % 2).type())
                  .toList(),
              false,
              (context, cells) -> mapOf(cells));
      case ITEM -> item();
      case GREATEST ->
          strict(all(type), cells -> Collections.max(Arrays.asList(cells), CellOrder::compare));
      case LEAST ->
          strict(all(type), cells -> Collections.min(Arrays.asList(cells), CellOrder::compare));
      default -> named(call.getOperator().getName().toUpperCase(Locale.ROOT));
    };
  }

  private @Nullable ScalarCall named(String name) {
    return switch (name) {
      case "CURRENT_TIMESTAMP", "LOCALTIMESTAMP", "CURRENT_DATE", "CURRENT_TIME", "LOCALTIME" ->
          new ScalarCall(
              type,
              all(DataType.BIGINT),
              false,
              (context, cells) ->
                  Values.convert(context.statementTime(), DataType.TIMESTAMP, type));
      case "CARDINALITY" ->
          strict(
              List.of(operandType(0)),
              cells ->
                  cells[0] instanceof Map<?, ?> map ? map.size() : ((List<?>) cells[0]).size());
      case "ROUND" -> rounding(RoundingMode.HALF_UP);
      case "TRUNCATE" -> rounding(RoundingMode.DOWN);
      default ->
          call.getOperands().stream()
                  .anyMatch(
                      operand ->
                          SqlTypeUtil.isBinary(operand.getType())
                              || SqlTypeUtil.isCollection(operand.getType()))
              ? null
              : text(name);
    };
  }

  private @Nullable ScalarCall text(String name) {
    return switch (name) {
      case "||" -> strict(texts(2), cells -> Text.concat((String) cells[0], (String) cells[1]));
      case "UPPER" -> strict(texts(1), cells -> ((String) cells[0]).toUpperCase(Locale.ROOT));
      case "LOWER" -> strict(texts(1), cells -> ((String) cells[0]).toLowerCase(Locale.ROOT));
      case "INITCAP" -> strict(texts(1), cells -> Text.capitalised((String) cells[0]));
      case "SIMILAR TO" -> similar();
      case "CHAR_LENGTH", "CHARACTER_LENGTH" ->
          strict(texts(1), cells -> Text.length((String) cells[0]));
      case "REPLACE" ->
          strict(
              texts(3),
              cells -> Text.replace((String) cells[0], (String) cells[1], (String) cells[2]));
      case "SUBSTRING" ->
          strict(
              texts(1),
              cells ->
                  Text.substring(
                      (String) cells[0],
                      (Long) cells[1],
                      cells.length > 2 ? (Long) cells[2] : Long.MAX_VALUE));
      case "POSITION" ->
          strict(
              texts(2),
              cells ->
                  Text.position(
                      (String) cells[0],
                      (String) cells[1],
                      cells.length > 2 ? (Long) cells[2] : 1));
      case "OVERLAY" ->
          strict(
              texts(2),
              cells ->
                  Text.overlay(
                      (String) cells[0],
                      (String) cells[1],
                      (Long) cells[2],
                      cells.length > 3 ? (Long) cells[3] : Text.length((String) cells[1])));
      case "TRIM" -> trim();
      case "LIKE" -> like();
      default -> null;
    };
  }

  private ScalarCall trim() {
    SqlTrimFunction.Flag side =
        requireNonNull(
            ((RexLiteral) call.getOperands().getFirst()).getValueAs(SqlTrimFunction.Flag.class));
    return strict(
        List.of(DataType.VARCHAR, DataType.VARCHAR),
        cells ->
            Text.trim(
                (String) cells[1], (String) cells[0], side.getLeft() == 1, side.getRight() == 1));
  }

  private ScalarCall like() {
    List<@Nullable Object> constants = new ArrayList<>();
    call.getOperands().stream()
        .skip(1)
        .map(Constant::of)
        .forEach(constant -> constants.add(constant == null ? null : constant.value()));
    if (constants.contains(null)) {
      return strict(
          texts(3),
          cells ->
              new LikePattern((String) cells[1], cells.length > 2 ? (String) cells[2] : null)
                  .matches((String) cells[0]));
    }
    LikePattern pattern =
        new LikePattern(
            String.valueOf(constants.getFirst()),
            constants.size() > 1 ? (String) constants.get(1) : null);
    return strict(texts(3), cells -> pattern.matches((String) cells[0]));
  }

  private @Nullable ScalarCall item() {
    DataType collection = operandType(0);
    DataType key = operandType(1);
    return switch (collection.kind()) {
      case MAP ->
          strict(
              List.of(collection, key),
              cells -> valueAt((Map<?, ?>) cells[0], cells[1], key, collection.key()));
      case ARRAY ->
          strict(
              List.of(collection, DataType.BIGINT),
              cells -> {
                long index = (Long) cells[1];
                return index < 1 || index > ((List<?>) cells[0]).size()
                    ? null
                    : ((List<?>) cells[0]).get((int) index - 1);
              });
      default -> null;
    };
  }

  /** A key that the map's own type cannot hold is not in it. */
  private static @Nullable Object valueAt(Map<?, ?> map, Object key, DataType from, DataType to) {
    try {
      return map.get(Values.convert(key, from, to));
    } catch (SqlRecException doesNotFit) {
      return null;
    }
  }

  /** Calcite passes a dot on to Java's patterns, though in SQL's it stands for itself. */
  private ScalarCall similar() {
    SqlFunctions.SimilarFunction patterns = new SqlFunctions.SimilarFunction();
    SqlFunctions.SimilarEscapeFunction escaped = new SqlFunctions.SimilarEscapeFunction();
    return strict(
        texts(3),
        cells -> {
          String pattern = DOT.matcher((String) cells[1]).replaceAll("[.]");
          try {
            return cells.length == 2
                ? patterns.similar((String) cells[0], pattern)
                : escaped.similar((String) cells[0], pattern, (String) cells[2]);
          } catch (RuntimeException malformed) {
            throw new SqlRecException(
                ErrorCode.BAD_VALUE, "the pattern '" + cells[1] + "' is malformed", malformed);
          }
        });
  }

  private ScalarCall rounding(RoundingMode mode) {
    return strict(
        call.operandCount() == 1
            ? List.of(operandType(0))
            : List.of(operandType(0), DataType.BIGINT),
        cells -> {
          if (!Double.isFinite(((Number) cells[0]).doubleValue())) {
            return cells[0];
          }
          // No double has digits beyond these places, and rounding takes as long as the places are
          // many.
          int places = cells.length == 1 ? 0 : Math.clamp((Long) cells[1], -400, 400);
          return Values.convert(new BigDecimal(cells[0].toString()).setScale(places, mode), type);
        });
  }

  private static Map<@Nullable Object, @Nullable Object> mapOf(@Nullable Object[] cells) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < cells.length; i += 2) {
      map.put(cells[i], cells[i + 1]);
    }
    return map;
  }

  @SuppressWarnings("NullAway") // A strict call's body never sees a NULL argument.
  private ScalarCall strict(List<DataType> parameters, Function<Object[], @Nullable Object> body) {
    return new ScalarCall(type, parameters, true, (context, cells) -> body.apply(cells));
  }

  /** So many strings, then whole numbers. */
  private List<DataType> texts(int count) {
    return IntStream.range(0, call.operandCount())
        .mapToObj(i -> i < count ? DataType.VARCHAR : DataType.BIGINT)
        .toList();
  }

  private List<DataType> all(DataType parameter) {
    return Collections.nCopies(call.operandCount(), parameter);
  }

  private DataType operandType(int index) {
    return Types.of(call.getOperands().get(index).getType());
  }
}
