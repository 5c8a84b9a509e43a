package sqlrec.frontend.thrift;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hive.service.rpc.thrift.TBoolColumn;
import org.apache.hive.service.rpc.thrift.TBoolValue;
import org.apache.hive.service.rpc.thrift.TByteColumn;
import org.apache.hive.service.rpc.thrift.TByteValue;
import org.apache.hive.service.rpc.thrift.TColumn;
import org.apache.hive.service.rpc.thrift.TColumnDesc;
import org.apache.hive.service.rpc.thrift.TColumnValue;
import org.apache.hive.service.rpc.thrift.TDoubleColumn;
import org.apache.hive.service.rpc.thrift.TDoubleValue;
import org.apache.hive.service.rpc.thrift.TI16Column;
import org.apache.hive.service.rpc.thrift.TI16Value;
import org.apache.hive.service.rpc.thrift.TI32Column;
import org.apache.hive.service.rpc.thrift.TI32Value;
import org.apache.hive.service.rpc.thrift.TI64Column;
import org.apache.hive.service.rpc.thrift.TI64Value;
import org.apache.hive.service.rpc.thrift.TPrimitiveTypeEntry;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;
import org.apache.hive.service.rpc.thrift.TRow;
import org.apache.hive.service.rpc.thrift.TRowSet;
import org.apache.hive.service.rpc.thrift.TStringColumn;
import org.apache.hive.service.rpc.thrift.TStringValue;
import org.apache.hive.service.rpc.thrift.TTableSchema;
import org.apache.hive.service.rpc.thrift.TTypeDesc;
import org.apache.hive.service.rpc.thrift.TTypeEntry;
import org.apache.hive.service.rpc.thrift.TTypeId;
import org.apache.thrift.TBase;
import org.apache.thrift.TFieldIdEnum;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.codec.json.Json;

/** Tables in Hive's types. One that Hive clients have no plain cell for is text holding JSON. */
final class RowSets {
  private RowSets() {}

  /** A column's comment is its SQL type, which tells a client how to read JSON text. */
  static TTableSchema describe(Schema schema) {
    List<TColumnDesc> columns = new ArrayList<>();
    for (Field field : schema.fields()) {
      TTypeEntry type = TTypeEntry.primitiveEntry(new TPrimitiveTypeEntry(typeOf(field.type())));
      TColumnDesc column =
          new TColumnDesc(field.name(), new TTypeDesc(List.of(type)), columns.size() + 1);
      column.setComment(field.type().toString());
      columns.add(column);
    }
    return new TTableSchema(columns);
  }

  static TRowSet of(Table page, long offset, TProtocolVersion version) {
    List<TColumn> columns = new ArrayList<>();
    for (int column = 0; column < page.schema().size(); column++) {
      try {
        columns.add(column(page.column(column)));
      } catch (SqlRecException e) {
        throw e.within("column `" + page.schema().name(column) + "`");
      }
    }
    if (version.getValue() >= TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V6.getValue()) {
      TRowSet rows = new TRowSet(offset, List.of());
      rows.setColumns(columns);
      return rows;
    }
    return new TRowSet(
        offset,
        IntStream.range(0, page.rowCount()).mapToObj(row -> row(page, columns, row)).toList());
  }

  private static TTypeId typeOf(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> TTypeId.BOOLEAN_TYPE;
      case TINYINT -> TTypeId.TINYINT_TYPE;
      case SMALLINT -> TTypeId.SMALLINT_TYPE;
      case INTEGER -> TTypeId.INT_TYPE;
      case BIGINT -> TTypeId.BIGINT_TYPE;
      case FLOAT -> TTypeId.FLOAT_TYPE;
      case DOUBLE -> TTypeId.DOUBLE_TYPE;
      default -> TTypeId.STRING_TYPE;
    };
  }

  private static TColumn column(Column cells) {
    ByteBuffer nulls = nulls(cells);
    return switch (cells.type().kind()) {
      case BOOLEAN ->
          TColumn.boolVal(new TBoolColumn(values(cells, false, Boolean.class::cast), nulls));
      case TINYINT ->
          TColumn.byteVal(new TByteColumn(values(cells, (byte) 0, Byte.class::cast), nulls));
      case SMALLINT ->
          TColumn.i16Val(new TI16Column(values(cells, (short) 0, Short.class::cast), nulls));
      case INTEGER -> TColumn.i32Val(new TI32Column(values(cells, 0, Integer.class::cast), nulls));
      case BIGINT -> TColumn.i64Val(new TI64Column(values(cells, 0L, Long.class::cast), nulls));
      // Widened through its digits, as Hive does, so that 0.1 arrives as 0.1.
      case FLOAT ->
          TColumn.doubleVal(
              new TDoubleColumn(
                  values(cells, 0.0, cell -> Double.valueOf(cell.toString())), nulls));
      case DOUBLE ->
          TColumn.doubleVal(new TDoubleColumn(values(cells, 0.0, Double.class::cast), nulls));
      case VARCHAR ->
          TColumn.stringVal(new TStringColumn(values(cells, "", String.class::cast), nulls));
      default ->
          TColumn.stringVal(
              new TStringColumn(values(cells, "", cell -> Json.text(cell, cells.type())), nulls));
    };
  }

  private static <T> List<T> values(Column cells, T forNull, Function<Object, T> convert) {
    List<T> values = new ArrayList<>(cells.size());
    for (int row = 0; row < cells.size(); row++) {
      Object cell = cells.get(row);
      values.add(cell == null ? forNull : convert.apply(cell));
    }
    return values;
  }

  private static ByteBuffer nulls(Column cells) {
    byte[] bits = new byte[Math.ceilDiv(cells.size(), Byte.SIZE)];
    for (int row = 0; row < cells.size(); row++) {
      if (cells.isNull(row)) {
        bits[row / Byte.SIZE] |= (byte) (1 << (row % Byte.SIZE));
      }
    }
    return ByteBuffer.wrap(bits);
  }

  /** Before version 6 of the protocol, results travel by row. */
  @SuppressWarnings("NullAway") // Thrift marks even required fields nullable.
  private static TRow row(Table page, List<TColumn> columns, int row) {
    List<TColumnValue> cells = new ArrayList<>();
    for (TColumn column : columns) {
      Function<List<?>, @Nullable Object> pick =
          values -> page.column(cells.size()).isNull(row) ? null : values.get(row);
      cells.add(
          switch (column.getSetField()) {
            case BOOL_VAL ->
                TColumnValue.boolVal(
                    holding(new TBoolValue(), pick.apply(column.getBoolVal().getValues())));
            case BYTE_VAL ->
                TColumnValue.byteVal(
                    holding(new TByteValue(), pick.apply(column.getByteVal().getValues())));
            case I16_VAL ->
                TColumnValue.i16Val(
                    holding(new TI16Value(), pick.apply(column.getI16Val().getValues())));
            case I32_VAL ->
                TColumnValue.i32Val(
                    holding(new TI32Value(), pick.apply(column.getI32Val().getValues())));
            case I64_VAL ->
                TColumnValue.i64Val(
                    holding(new TI64Value(), pick.apply(column.getI64Val().getValues())));
            case DOUBLE_VAL ->
                TColumnValue.doubleVal(
                    holding(new TDoubleValue(), pick.apply(column.getDoubleVal().getValues())));
            default ->
                TColumnValue.stringVal(
                    holding(new TStringValue(), pick.apply(column.getStringVal().getValues())));
          });
    }
    return new TRow(cells);
  }

  private static <F extends TFieldIdEnum, T extends TBase<T, F>> T holding(
      T cell, @Nullable Object value) {
    cell.setFieldValue(cell.fieldForId(1), value);
    return cell;
  }
}
