package sqlrec.connector.jdbc;

import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.Tuple;
import io.vertx.sqlclient.desc.ColumnDescriptor;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;

/**
 * A statement as a lane sends it. That client would cut a value down to whatever type the server
 * expects, so every parameter is cast to its own.
 *
 * @param casts one for each parameter
 */
record LaneStatement(String sql, List<String> casts, List<LaneColumn> columns) {
  static final int MOST_ROWS = 200;

  /** Of all cells together, in characters, bytes and elements. */
  private static final int MOST_SIZE = 256 * 1024;

  private static final Pattern QUOTED_OR_PARAMETER = Pattern.compile("\"[^\"]*\"|'[^']*'|\\?");

  /** Null if it has a value or a column that only the driver handles. */
  static @Nullable LaneStatement of(Query query, List<? extends ResultRows.Cells> wanted) {
    List<String> casts = castsOf(query);
    List<LaneColumn> columns = new ArrayList<>(wanted.size());
    for (ResultRows.Cells cells : wanted) {
      LaneColumn column = LaneColumn.of(cells);
      if (column == null) {
        return null;
      }
      columns.add(column);
    }
    return casts.contains("")
        ? null
        : new LaneStatement(wrapped(numbered(query.sql(), casts), columns), casts, columns);
  }

  /** The same text may come with values of other types, or after its table was altered. */
  boolean serves(Query query, List<? extends ResultRows.Cells> wanted) {
    if (columns.size() != wanted.size()) {
      return false;
    }
    for (int column = 0; column < wanted.size(); column++) {
      if (!Objects.equals(columns.get(column).cells(), wanted.get(column))) {
        return false;
      }
    }
    return casts.equals(castsOf(query));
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
    if (result.size() > MOST_ROWS || !hasExpectedTypes(result) || !isSmallAndFlat(result)) {
      return null;
    }
    TableBuilder rows = new TableBuilder(schema, result.size());
    try {
      for (Row row : result) {
        for (int column = 0; column < columns.size(); column++) {
          rows.column(column).add(columns.get(column).cellOf(row.getValue(column)));
        }
      }
    } catch (RuntimeException badValue) {
      return null;
    }
    return columns.isEmpty() ? new Table(schema, new Column[0], result.size()) : rows.build();
  }

  private boolean hasExpectedTypes(RowSet<Row> result) {
    List<ColumnDescriptor> found = result.columnDescriptors();
    for (int column = 0; column < columns.size(); column++) {
      if (!columns.get(column).types().contains(found.get(column).typeName())) {
        return false;
      }
    }
    return true;
  }

  private boolean isSmallAndFlat(RowSet<Row> result) {
    long size = 0;
    for (Row row : result) {
      if (Boolean.TRUE.equals(row.getValue(columns.size()))) {
        return false;
      }
      for (int column = 0; column < columns.size(); column++) {
        size += LaneColumn.sizeOf(row.getValue(column));
      }
    }
    return size <= MOST_SIZE;
  }

  /** A last column tells of an array of several dimensions, which the client reads as NULL. */
  private static String wrapped(String sql, List<LaneColumn> columns) {
    StringBuilder selected = new StringBuilder();
    StringJoiner names = new StringJoiner(", ", " (", ")").setEmptyValue("");
    StringJoiner isNested = new StringJoiner(" OR ").setEmptyValue("false");
    for (int number = 0; number < columns.size(); number++) {
      String name = "\"" + number + "\"";
      names.add(name);
      selected.append(columns.get(number).form().formatted(name)).append(", ");
      if (columns.get(number).cells().stored() == StoredType.ARRAY) {
        isNested.add("array_ndims(" + name + ") > 1");
      }
    }
    return "SELECT %s%s FROM (%s) AS brief%s LIMIT %s"
        .formatted(selected, isNested, sql, names, MOST_ROWS + 1);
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
