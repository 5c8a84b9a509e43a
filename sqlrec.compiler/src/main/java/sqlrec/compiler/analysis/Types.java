package sqlrec.compiler.analysis;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;

/** Translates between the API's types and Calcite's. */
public final class Types {
  private Types() {}

  public static DataType of(RelDataType type) {
    DataType known = find(type);
    if (known == null) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED, "values of type " + type + " are not supported");
    }
    return known;
  }

  /**
   * Null for a type that no column can hold. An interval is its number of months or milliseconds.
   */
  public static @Nullable DataType find(RelDataType type) {
    if (SqlTypeUtil.isInterval(type)) {
      return type.getSqlTypeName().isYearMonth() ? DataType.INTEGER : DataType.BIGINT;
    }
    return switch (type.getSqlTypeName()) {
      case BOOLEAN -> DataType.BOOLEAN;
      case TINYINT -> DataType.TINYINT;
      case SMALLINT -> DataType.SMALLINT;
      case INTEGER -> DataType.INTEGER;
      case BIGINT -> DataType.BIGINT;
      case REAL -> DataType.FLOAT;
      case FLOAT, DOUBLE -> DataType.DOUBLE;
      case DECIMAL -> DataType.decimal(type.getPrecision(), type.getScale());
      case CHAR, VARCHAR -> DataType.VARCHAR;
      case BINARY, VARBINARY -> DataType.VARBINARY;
      case DATE -> DataType.DATE;
      case TIME, TIME_WITH_LOCAL_TIME_ZONE -> DataType.TIME;
      case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> DataType.TIMESTAMP;
      case ARRAY, MULTISET -> DataType.array(of(requireNonNull(type.getComponentType())));
      case MAP ->
          DataType.map(
              of(requireNonNull(type.getKeyType())), of(requireNonNull(type.getValueType())));
      case ROW -> DataType.row(schemaOf(type).fields());
      case NULL, UNKNOWN -> DataType.NULL;
      default -> null;
    };
  }

  /** The type in which values of two types are compared. */
  public static DataType common(RelDataType left, RelDataType right, RelDataTypeFactory types) {
    if (of(left).equals(of(right))) {
      return of(left);
    }
    if (SqlTypeUtil.isNumeric(left)
        && SqlTypeUtil.isNumeric(right)
        && (SqlTypeUtil.isApproximateNumeric(left) || SqlTypeUtil.isApproximateNumeric(right))) {
      // A FLOAT that was written as 0.1 equals the literal 0.1; whole numbers need the wider type.
      return SqlTypeUtil.isDecimal(left)
          ? of(right)
          : SqlTypeUtil.isDecimal(right) ? of(left) : DataType.DOUBLE;
    }
    RelDataType common = types.leastRestrictive(List.of(left, right));
    if (common == null) {
      throw new SqlRecException(
          ErrorCode.INVALID, "cannot compare " + of(left) + " with " + of(right));
    }
    return of(common);
  }

  public static Schema schemaOf(RelDataType row) {
    return schemaOf(row, ImmutableBitSet.range(row.getFieldCount()));
  }

  public static Schema schemaOf(RelDataType row, ImmutableBitSet fields) {
    return new Schema(
        fields.asList().stream()
            .map(row.getFieldList()::get)
            .map(field -> new Field(field.getName(), of(field.getType())))
            .toList());
  }

  public static RelDataType toCalcite(DataType type, RelDataTypeFactory types) {
    RelDataType notNull =
        switch (type.kind()) {
          case DECIMAL -> types.createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
          case ARRAY -> types.createArrayType(toCalcite(type.element(), types), -1);
          case MAP ->
              types.createMapType(toCalcite(type.key(), types), toCalcite(type.element(), types));
          case ROW -> toCalcite(type.parts(), StructKind.PEEK_FIELDS_NO_EXPAND, types);
          default -> types.createSqlType(SqlTypeName.valueOf(type.kind().name()));
        };
    return types.createTypeWithNullability(notNull, true);
  }

  public static RelDataType toCalcite(Schema schema, RelDataTypeFactory types) {
    return toCalcite(schema.fields(), StructKind.FULLY_QUALIFIED, types);
  }

  private static RelDataType toCalcite(
      List<Field> fields, StructKind kind, RelDataTypeFactory types) {
    return types.createStructType(
        kind,
        fields.stream().map(field -> toCalcite(field.type(), types)).toList(),
        fields.stream().map(Field::name).toList());
  }
}
