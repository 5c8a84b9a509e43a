package sqlrec.connector.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Values;

/** A column that the database has computed from {@link ExactForms}. */
record ComputedColumn(Flavor flavor, DataType declared) implements ResultRows.Cells {
  @Override
  public StoredType stored() {
    return switch (declared.kind()) {
      case VARCHAR -> StoredType.TEXT;
      case BOOLEAN -> StoredType.BOOLEAN;
      case DECIMAL -> StoredType.DECIMAL;
      case FLOAT, DOUBLE -> StoredType.DOUBLE;
      case DATE -> StoredType.DATE;
      case TIMESTAMP -> StoredType.TIMESTAMP;
      default -> StoredType.INTEGER;
    };
  }

  @Override
  public void readInto(ColumnBuilder cells, ResultSet row, int column) throws SQLException {
    if (stored() == StoredType.TEXT && flavor != Flavor.POSTGRES) {
      byte[] text = row.getBytes(column);
      cells.add(text == null ? null : new String(text, UTF_8));
    } else {
      cells.add(cellOf(stored().read(row, column)));
    }
  }

  @Override
  public @Nullable Object cellOf(@Nullable Object value) {
    return Values.convert(value, declared);
  }
}
