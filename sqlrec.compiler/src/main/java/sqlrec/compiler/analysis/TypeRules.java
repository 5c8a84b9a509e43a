package sqlrec.compiler.analysis;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Where our types differ from Calcite's defaults. */
public final class TypeRules extends JavaTypeFactoryImpl {
  static final int DECIMAL_DIGITS = 38;

  public TypeRules() {
    super(new Derivations());
  }

  @Override
  public Charset getDefaultCharset() {
    return StandardCharsets.UTF_8;
  }

  /** {@code FLOAT} has 32 bits, as in Flink. */
  @Override
  public RelDataType createSqlType(SqlTypeName name) {
    return super.createSqlType(name == SqlTypeName.FLOAT ? SqlTypeName.REAL : name);
  }

  /** Elements always admit NULL: Calcite loses track of which do, and then drops NULL checks. */
  @Override
  public RelDataType createArrayType(RelDataType element, long maxCardinality) {
    return super.createArrayType(createTypeWithNullability(element, true), maxCardinality);
  }

  @Override
  public RelDataType createMapType(RelDataType key, RelDataType value) {
    return super.createMapType(key, createTypeWithNullability(value, true));
  }

  /**
   * Mixed strings have no length, so that none is padded or cut to fit another. Mixed decimals keep
   * the longest fraction, which Calcite rounds off beside a wide one such as a SUM.
   */
  @Override
  public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
    RelDataType common = super.leastRestrictive(types, rule);
    if (common == null) {
      return null;
    }
    boolean nullable = common.isNullable() || types.stream().anyMatch(RelDataType::isNullable);
    if (SqlTypeUtil.isCharacter(common)) {
      common = createSqlType(SqlTypeName.VARCHAR);
    } else if (SqlTypeUtil.isDecimal(common)) {
      int scale =
          types.stream()
              .filter(SqlTypeUtil::isDecimal)
              .mapToInt(RelDataType::getScale)
              .max()
              .orElse(0);
      common =
          createSqlType(
              SqlTypeName.DECIMAL, common.getPrecision(), Math.max(scale, common.getScale()));
    }
    return createTypeWithNullability(common, nullable);
  }

  private static final class Derivations extends RelDataTypeSystemImpl {
    @Override
    public int getMaxPrecision(SqlTypeName name) {
      return name == SqlTypeName.DECIMAL ? DECIMAL_DIGITS : super.getMaxPrecision(name);
    }

    @Override
    public int getMaxScale(SqlTypeName name) {
      return name == SqlTypeName.DECIMAL ? DECIMAL_DIGITS : super.getMaxScale(name);
    }

    @Override
    public int getDefaultPrecision(SqlTypeName name) {
      return name == SqlTypeName.TIMESTAMP || name == SqlTypeName.TIME
          ? 3
          : super.getDefaultPrecision(name);
    }

    @Override
    public boolean shouldConvertRaggedUnionTypesToVarying() {
      return true;
    }

    @Override
    public RelDataType deriveSumType(RelDataTypeFactory types, RelDataType argument) {
      return widen(types, argument, SqlTypeName.BIGINT, argument.getScale());
    }

    @Override
    public RelDataType deriveAvgAggType(RelDataTypeFactory types, RelDataType argument) {
      return widen(types, argument, SqlTypeName.DOUBLE, Math.max(6, argument.getScale()));
    }

    @Override
    public RelDataType deriveCovarType(
        RelDataTypeFactory types, RelDataType first, RelDataType second) {
      return types.createTypeWithNullability(types.createSqlType(SqlTypeName.DOUBLE), true);
    }

    /**
     * Calcite keeps every digit of the fraction, and so leaves a wide product no room before the
     * point.
     */
    @Override
    public @Nullable RelDataType deriveDecimalMultiplyType(
        RelDataTypeFactory types, RelDataType left, RelDataType right) {
      RelDataType product = super.deriveDecimalMultiplyType(types, left, right);
      if (product == null || product.getPrecision() < DECIMAL_DIGITS) {
        return product;
      }
      int whole = left.getPrecision() - left.getScale() + right.getPrecision() - right.getScale();
      return types.createSqlType(
          SqlTypeName.DECIMAL,
          DECIMAL_DIGITS,
          Math.min(product.getScale(), Math.max(6, DECIMAL_DIGITS - whole)));
    }

    private static RelDataType widen(
        RelDataTypeFactory types, RelDataType argument, SqlTypeName forIntegers, int scale) {
      RelDataType wide =
          SqlTypeUtil.isDecimal(argument)
              ? types.createSqlType(SqlTypeName.DECIMAL, DECIMAL_DIGITS, scale)
              : SqlTypeUtil.isIntType(argument)
                  ? types.createSqlType(forIntegers)
                  : SqlTypeUtil.isApproximateNumeric(argument)
                      ? types.createSqlType(SqlTypeName.DOUBLE)
                      : argument;
      return types.createTypeWithNullability(wide, argument.isNullable());
    }
  }
}
