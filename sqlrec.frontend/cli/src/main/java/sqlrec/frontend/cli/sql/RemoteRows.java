package sqlrec.frontend.cli.sql;

import java.util.BitSet;
import java.util.List;
import org.apache.hive.service.rpc.thrift.TRowSet;
import org.apache.hive.service.rpc.thrift.TTableSchema;
import org.apache.thrift.TBase;
import org.apache.thrift.TFieldIdEnum;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.api.table.TypeKind;
import sqlrec.codec.json.Json;

/** Pages from a server, as a table of the types that they had there. */
@SuppressWarnings("NullAway") // Thrift has checked required fields, yet marks them nullable.
final class RemoteRows {
  private final Schema schema;
  private final TableBuilder rows;

  /** A column's comment is its SQL type. */
  RemoteRows(TTableSchema described) {
    schema =
        new Schema(
            described.getColumns().stream()
                .map(
                    column ->
                        new Field(
                            column.getColumnName(),
                            TypeText.parse(String.valueOf(column.getComment()))))
                .toList());
    rows = new TableBuilder(schema, 0);
  }

  void add(TRowSet page) {
    for (int column = 0; column < schema.size(); column++) {
      add(
          (TBase<?, ?>) page.getColumns().get(column).getFieldValue(),
          schema.type(column),
          rows.column(column));
    }
  }

  Table build() {
    return rows.build();
  }

  /** Every kind of column has its values as the first field and its null bitmap as the second. */
  private static <F extends TFieldIdEnum> void add(
      TBase<?, F> cells, DataType type, ColumnBuilder into) {
    List<?> values = (List<?>) cells.getFieldValue(cells.fieldForId(1));
    BitSet nulls = BitSet.valueOf((byte[]) cells.getFieldValue(cells.fieldForId(2)));
    for (int row = 0; row < values.size(); row++) {
      into.add(nulls.get(row) ? null : cell(values.get(row), type));
    }
  }

  private static @Nullable Object cell(Object value, DataType type) {
    return switch (value) {
      case String json when type.kind() != TypeKind.VARCHAR -> Json.parse(json, type);
      case Double number when type.kind() == TypeKind.FLOAT -> Float.valueOf(number.toString());
      default -> value;
    };
  }
}
