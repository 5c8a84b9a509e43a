package sqlrec.parser.flink.isolated;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCollectionTypeNameSpec;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlUserDefinedTypeNameSpec;
import org.apache.flink.sql.parser.type.ExtendedSqlRowTypeNameSpec;
import org.apache.flink.sql.parser.type.SqlMapTypeNameSpec;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.parser.ddl.Columns;
import sqlrec.parser.statement.Name;

/** Flink's types as ours. The result is empty for a type that only Flink has. */
final class ColumnTypes {
  private ColumnTypes() {}

  static Optional<DataType> translate(SqlTypeNameSpec type, Name column) {
    return switch (type) {
      case SqlBasicTypeNameSpec basic ->
          Columns.scalar(
              column, basic.getTypeName().getSimple(), basic.getPrecision(), basic.getScale());
      case SqlCollectionTypeNameSpec array when array.getTypeName().getSimple().equals("ARRAY") ->
          translate(array.getElementTypeName(), column).map(DataType::array);
      case SqlMapTypeNameSpec map -> map(map, column);
      case ExtendedSqlRowTypeNameSpec row -> row(row, column);
      case SqlUserDefinedTypeNameSpec unknown ->
          throw Columns.unknownType(
              new Name(String.join(".", unknown.getTypeName().names), column.position()));
      default -> Optional.empty();
    };
  }

  private static Optional<DataType> map(SqlMapTypeNameSpec map, Name column) {
    Optional<DataType> value = translate(map.getValType().getTypeNameSpec(), column);
    return translate(map.getKeyType().getTypeNameSpec(), column)
        .flatMap(key -> value.map(element -> DataType.map(key, element)));
  }

  private static Optional<DataType> row(ExtendedSqlRowTypeNameSpec row, Name column) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < row.getFieldNames().size(); i++) {
      Optional<DataType> type = translate(row.getFieldTypes().get(i).getTypeNameSpec(), column);
      if (type.isEmpty()) {
        return Optional.empty();
      }
      fields.add(new Field(row.getFieldNames().get(i).getSimple(), type.get()));
    }
    return Optional.of(DataType.row(fields));
  }
}
