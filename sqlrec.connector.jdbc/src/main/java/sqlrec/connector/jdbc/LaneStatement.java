package sqlrec.connector.jdbc;

import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.Tuple;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.api.table.TypeKind;

/**
 * A statement as a lane sends it. That client fits a value to whatever type the server expects, and
 * reads NULL for one that it does not know, so every parameter and column is cast to a plain type.
 *
 * @param casts one for each parameter
 */
record LaneStatement(String sql, List<String> casts, List<? extends ResultRows.Cells> columns) {
  static final int MOST_ROWS = 200;

  private static final Pattern QUOTED_OR_PARAMETER = Pattern.compile("\"[^\"]*\"|'[^']*'|\\?");
  private static final Set<String> NUMBER_ARRAYS =
      Set.of("_int2", "_int4", "_int8", "_float4", "_float8");
  private static final Set<String> TEXT_ARRAYS = Set.of("_text", "_varchar");

  /** Null if it has a value or a column that only the driver handles. */
  static @Nullable LaneStatement of(Query query, List<? extends ResultRows.Cells> columns) {
    List<String> casts = castsOf(query);
    if (casts.contains("")) {
      return null;
    }
    StringBuilder selected = new StringBuilder();
    StringJoiner names = new StringJoiner(", ", " (", ")").setEmptyValue("");
    StringJoiner isNested = new StringJoiner(" OR ").setEmptyValue("false");
    for (int column = 0; column < columns.size(); column++) {
      String name = "\"" + column + "\"";
      String form = formOf(columns.get(column));
      if (form == null) {
        return null;
      }
      names.add(name);
      selected.append(form.formatted(name)).append(", ");
      if (columns.get(column).stored() == StoredType.ARRAY) {
        isNested.add("array_ndims(" + name + ") > 1");
      }
    }
    return new LaneStatement(
        "SELECT %s%s FROM (%s) AS brief%s LIMIT %s"
            .formatted(selected, isNested, numbered(query.sql(), casts), names, MOST_ROWS + 1),
        casts,
        columns);
  }

  /** The same text may come with values of other types, or after its table was altered. */
  boolean serves(Query query, List<? extends ResultRows.Cells> wanted) {
    return columns.equals(wanted) && casts.equals(castsOf(query));
  }

  static Tuple valuesOf(Query query) {
    Tuple values = Tuple.tuple();
    for (Condition.Parameter parameter : query.condition().parameters()) {
      Object value = parameter.value();
      values.addValue(value instanceof BigDecimal number ? number.toString() : value);
    }
    return values;
  }

  /** Null if the driver must read these rows, to give all of them or to say what is wrong. */
  @Nullable Table read(RowSet<Row> result, Schema schema) {
    if (result.size() > MOST_ROWS) {
      return null;
    }
    TableBuilder rows = new TableBuilder(schema, result.size());
    try {
      for (Row row : result) {
        // The client reads an array of several dimensions as NULL.
        if (Boolean.TRUE.equals(row.getValue(columns.size()))) {
          return null;
        }
        for (int column = 0; column < columns.size(); column++) {
          ResultRows.Cells cells = columns.get(column);
          rows.column(column).add(cells.cellOf(valueOf(row.getValue(column), cells.stored())));
        }
      }
    } catch (RuntimeException badValue) {
      return null;
    }
    return columns.isEmpty() ? new Table(schema, new Column[0], result.size()) : rows.build();
  }

  private static @Nullable Object valueOf(@Nullable Object read, StoredType stored) {
    return switch (read) {
      case null -> null;
      case String digits when stored == StoredType.DECIMAL -> new BigDecimal(digits);
      case Buffer bytes -> StoredType.plainOf(bytes.getBytes());
      case Object[] elements -> Arrays.asList(elements);
      default -> StoredType.plainOf(read);
    };
  }

  private static List<String> castsOf(Query query) {
    List<String> casts = new ArrayList<>(query.condition().parameters().size());
    for (Condition.Parameter parameter : query.condition().parameters()) {
      casts.add(castOf(parameter));
    }
    return casts;
  }

  /** Empty if there is none. */
  private static String castOf(Condition.Parameter parameter) {
    RemoteColumn column = parameter.column();
    return switch (parameter.value()) {
      case Long _ -> "::int8";
      case Boolean _ -> "::bool";
      case Double _ -> "::float8";
      case BigDecimal _ -> "::text::numeric";
      case LocalDate _ -> "::date";
      case LocalDateTime _ -> "::timestamp";
      case OffsetDateTime _ -> "::timestamptz";
      case String _ when column == null || column.stored() == StoredType.TEXT -> "::text";
      case String _ when column.stored() == StoredType.UUID -> "::text::uuid";
      case String _ when column.typeName().equals("bpchar") -> "::bpchar";
      case null, default -> "";
    };
  }

  private static @Nullable String formOf(ResultRows.Cells cells) {
    if (cells instanceof RemoteColumn column) {
      String name = column.typeName();
      return switch (column.stored()) {
        case PADDED_TEXT -> name.equals("bpchar") ? "%s::bpchar" : null;
        case ARRAY -> isPlainArray(name, column.declared()) ? "%s::" + name : null;
        // The driver gives an enum as a VARCHAR.
        case OTHER ->
            name.matches("jsonb?|vector") || column.jdbcType() == Types.VARCHAR ? "%s::text" : null;
        default -> formOf(column.stored());
      };
    }
    // The driver drops the fraction of a quotient, which a cast alone would round.
    return cells.stored() == StoredType.INTEGER
        ? "trunc(%s::numeric)::int8"
        : formOf(cells.stored());
  }

  private static String formOf(StoredType stored) {
    return switch (stored) {
      case BOOLEAN -> "%s::bool";
      case INTEGER -> "%s::int8";
      case REAL -> "%s::float4";
      case DOUBLE -> "%s::float8";
      case BINARY -> "%s::bytea";
      case DATE -> "%s::date";
      case TIME -> "%s::time";
      case TIMESTAMP -> "%s::timestamp";
      case ZONED_TIMESTAMP -> "%s::timestamptz";
      default -> "%s::text";
    };
  }

  private static boolean isPlainArray(String typeName, DataType declared) {
    if (declared.kind() != TypeKind.ARRAY) {
      return false;
    }
    TypeKind element = declared.element().kind();
    return element == TypeKind.VARCHAR
        ? TEXT_ARRAYS.contains(typeName)
        : element.isNumber() && NUMBER_ARRAYS.contains(typeName);
  }

  private static String numbered(String sql, List<String> casts) {
    StringBuilder numbered = new StringBuilder();
    Matcher token = QUOTED_OR_PARAMETER.matcher(sql);
    for (int count = 0; token.find(); ) {
      if (token.group().equals("?")) {
        token.appendReplacement(numbered, "\\$" + (count + 1) + casts.get(count++));
      }
    }
    return token.appendTail(numbered).toString();
  }
}
