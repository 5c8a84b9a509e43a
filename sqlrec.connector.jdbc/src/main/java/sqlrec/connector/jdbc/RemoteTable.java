package sqlrec.connector.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;

/**
 * A table as the database has it: its quoted name, and the declared columns' stored types.
 *
 * @param select a statement that reads those columns of all rows
 */
record RemoteTable(
    Flavor flavor,
    String sql,
    String select,
    List<RemoteColumn> columns,
    boolean sortsByCodePoint) {
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  static RemoteTable describe(
      Connection connection, Flavor flavor, String schemaName, String name, Schema schema)
      throws SQLException {
    DatabaseMetaData database = connection.getMetaData();
    String table =
        (schemaName.isEmpty() ? "" : quote(schemaName, database) + ".") + quote(name, database);
    List<String> names = new ArrayList<>();
    for (String column : schema.names()) {
      names.add(quote(column, database));
    }
    List<String> collations =
        flavor == Flavor.MYSQL ? collations(connection, table, names) : List.of();
    List<RemoteColumn> columns = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet none = statement.executeQuery(noRows(table, String.join(", ", names)))) {
      ResultSetMetaData types = none.getMetaData();
      for (Field field : schema.fields()) {
        int at = columns.size();
        int jdbcType = types.getColumnType(at + 1);
        String typeName = String.valueOf(types.getColumnTypeName(at + 1));
        StoredType stored = StoredType.of(flavor, jdbcType, typeName);
        // MySQL fails a comparison with text that the column's charset cannot hold.
        boolean isNarrow =
            !collations.isEmpty()
                && (stored == StoredType.TEXT || stored == StoredType.PADDED_TEXT)
                && !collations.get(at).startsWith("utf8mb4");
        String placeholder = isNarrow ? narrowed(collations.get(at)) : "?";
        ExactForms.Shape shape =
            flavor == Flavor.STANDARD
                ? new ExactForms.Shape(0, 0, true)
                : new ExactForms.Shape(
                    types.getPrecision(at + 1),
                    types.getScale(at + 1),
                    flavor != Flavor.MYSQL
                        || types.isNullable(at + 1) != ResultSetMetaData.columnNoNulls);
        columns.add(
            new RemoteColumn(
                field, names.get(at), placeholder, flavor, stored, jdbcType, typeName, shape));
      }
    }
    return new RemoteTable(
        flavor,
        table,
        "SELECT " + String.join(", ", names) + " FROM " + table,
        List.copyOf(columns),
        flavor != Flavor.POSTGRES || isUtf8(connection));
  }

  /** PostgreSQL's collation "C" sorts by the bytes of the database's own encoding. */
  private static boolean isUtf8(Connection connection) throws SQLException {
    return "UTF8"
        .equals(
            connection
                .unwrap(org.postgresql.PGConnection.class)
                .getParameterStatus("server_encoding"));
  }

  List<String> names() {
    return columns.stream().map(RemoteColumn::sql).toList();
  }

  /** For a lookup or a write. */
  void limitTime(Statement statement) throws SQLException {
    if (flavor.queryTimeoutSeconds() > 0) {
      statement.setQueryTimeout(flavor.queryTimeoutSeconds());
    }
  }

  /**
   * A plain name is folded as the database would fold it, and then quoted in case it is a keyword.
   */
  static String quote(String name, DatabaseMetaData database) throws SQLException {
    String folded = name;
    if (PLAIN_NAME.matcher(name).matches()) {
      if (database.storesUpperCaseIdentifiers()) {
        folded = name.toUpperCase(Locale.ROOT);
      } else if (database.storesLowerCaseIdentifiers()) {
        folded = name.toLowerCase(Locale.ROOT);
      }
    }
    String mark = database.getIdentifierQuoteString().equals("`") ? "`" : "\"";
    return mark + folded.replace(mark, mark + mark) + mark;
  }

  private static List<String> collations(Connection connection, String table, List<String> names)
      throws SQLException {
    String asked =
        names.stream()
            .map(name -> "COLLATION(MIN(" + name + "))")
            .collect(Collectors.joining(", "));
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(noRows(table, asked))) {
      row.next();
      List<String> collations = new ArrayList<>();
      for (int column = 0; column < names.size(); column++) {
        collations.add(row.getString(column + 1));
      }
      return collations;
    }
  }

  /**
   * A collation's name starts with its charset's. MySQL would refuse to narrow a bare parameter.
   */
  private static String narrowed(String collation) {
    return "CONVERT(CONVERT(? USING utf8mb4) USING %s) COLLATE %s"
        .formatted(collation.split("_", 2)[0], collation);
  }

  private static String noRows(String table, String expressions) {
    return "SELECT " + expressions + " FROM " + table + " WHERE 1 = 0";
  }
}
