package sqlrec.compiler.analysis;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.jspecify.annotations.Nullable;

/**
 * Compares text, which every variable is, in a type wide enough for it. Calcite would cast it to
 * the other side's type, so that {@code plays > '99.5'} failed.
 */
final class Coercion extends TypeCoercionImpl {
  /** Equality stays among integers or dates, so that it can be a key lookup. */
  private boolean asksForOrder;

  Coercion(RelDataTypeFactory types, SqlValidator validator) {
    super(types, validator);
  }

  @Override
  public boolean binaryComparisonCoercion(SqlCallBinding binding) {
    SqlKind kind = binding.getOperator().getKind();
    asksForOrder = kind == SqlKind.BETWEEN || SqlKind.ORDER_COMPARISON.contains(kind);
    try {
      return super.binaryComparisonCoercion(binding);
    } finally {
      asksForOrder = false;
    }
  }

  @Override
  public @Nullable RelDataType commonTypeForBinaryComparison(
      @Nullable RelDataType left, @Nullable RelDataType right) {
    RelDataType common = super.commonTypeForBinaryComparison(left, right);
    boolean withText =
        left != null
            && right != null
            && (SqlTypeUtil.isCharacter(left) || SqlTypeUtil.isCharacter(right));
    return common != null && withText
        ? factory.createTypeWithNullability(widened(common), common.isNullable())
        : common;
  }

  private RelDataType widened(RelDataType type) {
    if (SqlTypeUtil.isIntType(type)) {
      return asksForOrder
          ? SqlTypeUtil.getMaxPrecisionScaleDecimal(factory)
          : factory.createSqlType(SqlTypeName.BIGINT);
    }
    return asksForOrder && SqlTypeUtil.isDate(type)
        ? factory.createSqlType(SqlTypeName.TIMESTAMP)
        : type;
  }
}
