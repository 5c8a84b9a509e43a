package sqlrec.connector.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.SqlQuery;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TypeKind;

/** The engine's query as one database gets it, with that database's tables and the values in it. */
final class SentQuery {
  private static final Pattern BLANK = Pattern.compile("\\{(table|value) (\\d+)\\}");

  private final SqlQuery.Request request;
  private final List<RemoteTable> tables;
  private final Flavor flavor;
  private final List<Condition.Parameter> parameters = new ArrayList<>();
  private final String sql;

  /** Throws {@link Declined} if a column or a value has no exact form there. */
  SentQuery(SqlQuery.Request request, List<RemoteTable> tables) {
    this.request = request;
    this.tables = tables;
    this.flavor = tables.getFirst().flavor();
    this.sql = filled(request.query().text());
    if (parameters.size() > 2 * flavor.mostParameters()) {
      throw new Declined("it has too many values for one statement");
    }
  }

  String sql() {
    return sql;
  }

  Query query() {
    return new Query(sql, new Condition(sql, parameters));
  }

  ResultRows rows() {
    Schema schema = request.query().schema();
    List<ResultRows.Cells> columns = new ArrayList<>(schema.size());
    for (SqlQuery.Origin origin : request.query().origins()) {
      columns.add(
          origin == null
              ? new ComputedColumn(flavor, schema.type(columns.size()))
              : tables.get(origin.read()).columns().get(origin.column()));
    }
    return new ResultRows(schema, columns, tables.getFirst());
  }

  private String filled(String text) {
    StringBuilder filled = new StringBuilder();
    int end = 0;
    for (Matcher blank = BLANK.matcher(text); blank.find(); end = blank.end()) {
      int number = Integer.parseInt(blank.group(2));
      filled
          .append(text, end, blank.start())
          .append(blank.group(1).equals("table") ? select(number) : value(number));
    }
    return filled.append(text, end, text.length()).toString();
  }

  private String value(int number) {
    DataType type = request.query().valueTypes().get(number);
    parameters.add(ExactForms.parameter(flavor, type, request.values().get(number)));
    return ExactForms.placeholder(flavor, type);
  }

  private String select(int number) {
    SqlQuery.Read read = request.query().reads().get(number);
    RemoteTable table = tables.get(number);
    StringJoiner columns = new StringJoiner(", ").setEmptyValue("1 AS one");
    for (SqlQuery.Selected selected : read.columns()) {
      String form = form(table, selected);
      columns.add(selected.name().isEmpty() ? form : form + " AS " + selected.name());
    }
    Filter filter = request.filters().get(number);
    Condition where =
        new FilterSql(table).write(read.isFilteredInText() ? forIndexes(filter, table) : filter);
    parameters.addAll(where.parameters());
    return "SELECT "
        + columns
        + " FROM "
        + table.sql()
        + (where.equals(Condition.TRUE) ? "" : " WHERE " + where.sql());
  }

  private static String form(RemoteTable table, SqlQuery.Selected selected) {
    RemoteColumn column = table.columns().get(selected.column());
    if (selected.form() == SqlQuery.Form.STORED) {
      return column.sql();
    }
    String exact =
        column.declared().kind() == TypeKind.VARCHAR && !table.sortsByCodePoint()
            ? null
            : ExactForms.of(column);
    if (exact == null) {
      throw new Declined(
          "the %s column `%s` is stored as %s, which the database compares in its own way"
              .formatted(column.declared(), column.field().name(), column.typeName()));
    }
    return selected.form() == SqlQuery.Form.EXACT ? exact : ExactForms.nullRank(column, exact);
  }

  /**
   * The parts on columns whose exact form no index serves. To repeat any other would only spoil the
   * database's estimates.
   */
  private static Filter forIndexes(Filter filter, RemoteTable table) {
    if (filter instanceof Filter.And(List<Filter> parts)) {
      return new Filter.And(parts.stream().map(part -> forIndexes(part, table)).toList());
    }
    return hidesIndex(filter, table) ? filter : Filter.NONE;
  }

  private static boolean hidesIndex(Filter filter, RemoteTable table) {
    IntPredicate isWrapped =
        position -> {
          RemoteColumn column = table.columns().get(position);
          return !column.sql().equals(ExactForms.of(column));
        };
    return switch (filter) {
      case Filter.And(List<Filter> parts) ->
          parts.stream().anyMatch(part -> hidesIndex(part, table));
      case Filter.Or(List<Filter> parts) ->
          parts.stream().anyMatch(part -> hidesIndex(part, table));
      case Filter.In in -> isWrapped.test(in.column());
      case Filter.IsNull test -> isWrapped.test(test.column());
      case Filter.Comparison test ->
          isWrapped.test(test.column())
              && (test.relation() == Filter.Relation.EQUAL || !(test.value() instanceof String));
      default -> false;
    };
  }
}
