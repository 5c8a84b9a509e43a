import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.StringJoiner;

/** Runs a beeline script of one statement to a line. Arguments: driver, URL, script. */
final class JdbcScript {
  public static void main(String[] arguments) throws Exception {
    Class.forName(arguments[0]);
    try (Connection connection = DriverManager.getConnection(arguments[1], "", "")) {
      DatabaseMetaData catalog = connection.getMetaData();
      // Kyuubi's driver refuses this call itself below protocol 11, though it asks for 10.
      if (!arguments[0].contains("kyuubi")) {
        Objects.requireNonNull(catalog.getSQLKeywords());
      }
      for (String line : Files.readAllLines(Path.of(arguments[2]))) {
        try (Statement statement = connection.createStatement()) {
          if (line.equals("!tables")) {
            print(catalog.getTables(null, null, "%", null));
          } else if (line.startsWith("!columns ")) {
            print(catalog.getColumns(null, null, line.split(" ")[1], "%"));
          } else {
            print(statement.executeQuery(line));
          }
        } catch (SQLException e) {
          System.err.println(e.getMessage());
        }
      }
    }
  }

  private static void print(ResultSet rows) throws SQLException {
    int columns = rows.getMetaData().getColumnCount();
    while (rows.next()) {
      StringJoiner line = new StringJoiner("\t");
      for (int column = 1; column <= columns; column++) {
        line.add(Objects.toString(rows.getObject(column), "NULL"));
      }
      System.out.println(line);
    }
  }
}
