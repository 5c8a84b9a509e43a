package sqlrec.sqltest;

import static java.util.Objects.requireNonNull;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.calcite.DataContext;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.Driver;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Stock Calcite, from its own parser to its Enumerable operators, on the rows of a store. */
final class CalciteOracle implements AutoCloseable {
  private final CalciteConnection connection;

  /** The tables have the columns of {@link RandomQueries#COLUMNS}. */
  CalciteOracle(StagedStore store, String... tables) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("caseSensitive", "false");
    connection =
        requireNonNull(new Driver().connect("jdbc:calcite:", settings))
            .unwrap(CalciteConnection.class);
    for (String table : tables) {
      connection.getRootSchema().add(table, new Rows(store, table));
    }
  }

  PreparedStatement prepare(String query) throws SQLException {
    return connection.prepareStatement(query);
  }

  static List<List<@Nullable Object>> rows(PreparedStatement query) throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (ResultSet result = query.executeQuery()) {
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        rows.add(new ArrayList<>());
        for (int column = 1; column <= width; column++) {
          rows.getLast().add(result.getObject(column));
        }
      }
    }
    return rows;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private static final class Rows extends AbstractTable implements ScannableTable {
    private final StagedStore store;
    private final String name;

    Rows(StagedStore store, String name) {
      this.store = store;
      this.name = name;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      RelDataTypeFactory.Builder row = types.builder();
      row.add("id", SqlTypeName.INTEGER).nullable(true);
      row.add("i", SqlTypeName.INTEGER).nullable(true);
      row.add("l", SqlTypeName.BIGINT).nullable(true);
      row.add("t", SqlTypeName.SMALLINT).nullable(true);
      row.add("d", SqlTypeName.DOUBLE).nullable(true);
      row.add("m", SqlTypeName.DECIMAL, 12, 2).nullable(true);
      row.add("s", SqlTypeName.VARCHAR).nullable(true);
      row.add("f", SqlTypeName.BOOLEAN).nullable(true);
      return row.build();
    }

    @Override
    public Enumerable<@Nullable Object[]> scan(DataContext context) {
      return Linq4j.asEnumerable(store.rows(name)).select(row -> row.toArray());
    }
  }
}
