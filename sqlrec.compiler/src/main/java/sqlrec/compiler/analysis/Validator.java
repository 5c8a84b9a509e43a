package sqlrec.compiler.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.Resources;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeCoercionRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorException;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.NlsString;
import org.jspecify.annotations.Nullable;
import sqlrec.api.dialect.Term;
import sqlrec.api.dialect.Translator;

/** Calcite's validator, with the rewrites that keep it from wrong answers. */
final class Validator extends SqlValidatorImpl {
  private static final SqlConformance CONFORMANCE =
      new SqlDelegatingConformance(SqlConformanceEnum.LENIENT) {
        @Override
        public boolean shouldConvertRaggedUnionTypesToVarying() {
          return true;
        }
      };

  private static final SqlTypeCoercionRule CASTS = casts();
  private static final Pattern AFTER_MIDNIGHT = Pattern.compile("\\s*[-\\d]++[ T].*[1-9].*");

  private final Respellings respellings = new Respellings();
  private final List<String> withNames = new ArrayList<>();
  private final @Nullable Translator dialect;
  private @Nullable SelectScope failedScope;
  private @Nullable SqlNode failedNode;

  Validator(
      OperatorTable operators,
      NameResolver names,
      RelDataTypeFactory types,
      @Nullable Translator dialect) {
    super(
        operators,
        names,
        types,
        SqlValidator.Config.DEFAULT
            .withConformance(CONFORMANCE)
            .withIdentifierExpansion(true)
            .withTypeCoercionFactory(Coercion::new)
            .withTypeCoercionRules(CASTS)
            .withDefaultNullCollation(
                dialect != null && dialect.isNullLowest()
                    ? NullCollation.LOW
                    : NullCollation.HIGH));
    this.dialect = dialect;
  }

  /** After a failure, the innermost SELECT that it is in. */
  @Nullable SelectScope failedScope() {
    return failedScope;
  }

  /** After a failure, whether it is at a name with a dot. */
  boolean failedAtQualifiedName() {
    return failedNode instanceof SqlIdentifier name && !name.isSimple();
  }

  /** The names that WITH has given. */
  List<String> withNames() {
    return withNames;
  }

  static SqlDataTypeSpec timestampType(SqlParserPos place) {
    return new SqlDataTypeSpec(new SqlBasicTypeNameSpec(SqlTypeName.TIMESTAMP, place), place);
  }

  @Override
  protected @Nullable SqlNode performUnconditionalRewrites(
      @Nullable SqlNode node, boolean underFrom) {
    // All text is Unicode, and Calcite would refuse to mix U&'' with a string of another charset.
    if (node instanceof SqlCharStringLiteral text
        && text.getValueAs(NlsString.class).getCharsetName() != null) {
      return SqlLiteral.createCharString(text.getValueAs(String.class), text.getParserPosition());
    }
    if (node instanceof SqlWithItem item) {
      withNames.add(item.name.getSimple());
    }
    return super.performUnconditionalRewrites(
        node instanceof SqlCall call ? respellings.apply(call) : node, underFrom);
  }

  @Override
  protected void validateSelect(SqlSelect select, RelDataType targetRowType) {
    try {
      super.validateSelect(select, targetRowType);
    } catch (CalciteContextException failure) {
      failedScope = failedScope != null ? failedScope : getRawSelectScope(select);
      throw failure;
    }
  }

  /** A column of USING or NATURAL needs no table in WHERE, as in the select list. */
  @Override
  protected void validateWhereClause(SqlSelect select) {
    SqlNode where = select.getWhere();
    if (select.getFrom() instanceof SqlJoin && where != null) {
      SelectScope scope = requireNonNull(getRawSelectScope(select));
      select.setWhere(
          where.accept(
              new SqlShuttle() {
                @Override
                public @Nullable SqlNode visit(SqlCall call) {
                  return call.isA(SqlKind.QUERY) ? call : super.visit(call);
                }

                @Override
                public SqlNode visit(SqlIdentifier name) {
                  return name.isSimple() && isShared(select.getFrom(), name)
                      ? SqlUtil.stripAs(expandSelectExpr(name, scope, select, new HashMap<>()))
                      : name;
                }
              }));
    }
    super.validateWhereClause(select);
  }

  /**
   * In a chain of joins, Calcite takes a shared column from the first table, which may lack the
   * row.
   */
  @Override
  protected void validateJoin(SqlJoin join, SqlValidatorScope scope) {
    super.validateJoin(join, scope);
    for (String column : requireNonNullElse(usingNames(join), List.<String>of())) {
      List<SqlJoin> sharing = joinsSharing(join, column).toList();
      if (sharing.size() > 1
          && sharing.stream().anyMatch(one -> one.getJoinType().generatesNullsOnLeft())) {
        throw Respellings.refusal(
            join.getRight(),
            "a RIGHT or FULL JOIN cannot share `"
                + column
                + "` with another join by USING or NATURAL; put the first join in a subquery, or write ON");
      }
    }
  }

  private Stream<SqlJoin> joinsSharing(SqlNode from, String column) {
    if (!(from instanceof SqlJoin join)) {
      return Stream.of();
    }
    Stream<SqlJoin> inner =
        Stream.of(join.getLeft(), join.getRight()).flatMap(side -> joinsSharing(side, column));
    return shares(join, column) ? Stream.concat(inner, Stream.of(join)) : inner;
  }

  @Override
  protected void validateGroupClause(SqlSelect select) {
    SelectScope scope = requireNonNull(getRawSelectScope(select));
    if (dialect != null) {
      Set<String> grouped = InputColumns.prefer(select, scope);
      if (dialect.sortsByInputColumns()) {
        InputColumns.preferInOrder(select, scope, isAggregate(select) ? grouped : null);
      }
    }
    InputColumns.preferInSortedAggregates(select, scope);
    super.validateGroupClause(select);
  }

  @Override
  public SqlNode expandOrderExpr(SqlSelect select, SqlNode key) {
    SqlNode expanded = super.expandOrderExpr(select, key);
    RandomCalls.checkSortKey(key, expanded);
    return expanded;
  }

  private boolean isShared(@Nullable SqlNode from, SqlIdentifier column) {
    return from instanceof SqlJoin join
        && (shares(join, column.getSimple()) || isShared(join.getLeft(), column));
  }

  private boolean shares(SqlJoin join, String column) {
    List<String> shared = usingNames(join);
    return shared != null && shared.stream().anyMatch(column::equalsIgnoreCase);
  }

  @Override
  public CalciteContextException newValidationError(
      SqlNode node, Resources.ExInst<SqlValidatorException> error) {
    failedNode = node;
    return super.newValidationError(node, error);
  }

  /** A DATE moved by hours or less is a TIMESTAMP, where Calcite would drop the hours. */
  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    if (node instanceof SqlCall call) {
      PackedDates.refuseIn(call, operand -> deriveType(scope, operand), dialect == null);
    }
    if (dialect != null && node instanceof SqlCall call) {
      refuseTimesInList(call, scope);
    }
    if (node instanceof SqlCall call
        && (call.getKind() == SqlKind.PLUS || call.getKind() == SqlKind.MINUS)
        && call.operandCount() == 2
        && getValidatedNodeTypeIfKnown(call) == null) {
      for (int i = 0; i < 2; i++) {
        if (SqlTypeUtil.isDate(deriveType(scope, call.operand(i)))
            && isFinerThanDays(deriveType(scope, call.operand(1 - i)))) {
          castToTimestamp(call, i);
        }
      }
    }
    if (node instanceof SqlCall call && getValidatedNodeTypeIfKnown(call) == null) {
      switch (call.getKind()) {
        case TIMESTAMP_DIFF -> alignTimes(call, 1, scope);
        case MINUS -> alignTimes(call, 0, scope);
        default -> {}
      }
    }
    return super.deriveType(scope, node);
  }

  /** Between a DATE and a TIMESTAMP, Calcite would take days from milliseconds. */
  private void alignTimes(SqlCall call, int first, SqlValidatorScope scope) {
    for (int i = 0; i < 2 && call.operandCount() == 3; i++) {
      if (SqlTypeUtil.isDate(deriveType(scope, call.operand(first + i)))
          && SqlTypeUtil.isTimestamp(deriveType(scope, call.operand(first + 1 - i)))) {
        castToTimestamp(call, first + i);
      }
    }
  }

  private static void castToTimestamp(SqlCall call, int operand) {
    SqlParserPos place = call.getParserPosition();
    call.setOperand(
        operand,
        SqlStdOperatorTable.CAST.createCall(place, call.operand(operand), timestampType(place)));
  }

  /** We would take each for its date, which only some servers do. */
  private void refuseTimesInList(SqlCall call, SqlValidatorScope scope) {
    if ((call.getKind() == SqlKind.IN || call.getKind() == SqlKind.NOT_IN)
        && call.operand(1) instanceof SqlNodeList list
        && list.stream()
            .anyMatch(
                each ->
                    each instanceof SqlCharStringLiteral text
                        && AFTER_MIDNIGHT.matcher(text.getValueAs(String.class)).matches())
        && SqlTypeUtil.isDate(deriveType(scope, call.operand(0)))) {
      throw Respellings.refusal(
          call, Term.refusal("a DATE IN a list with a time of day", "list dates").reason());
    }
  }

  private static boolean isFinerThanDays(RelDataType type) {
    return SqlTypeName.DAY_INTERVAL_TYPES.contains(type.getSqlTypeName())
        && type.getSqlTypeName() != SqlTypeName.INTERVAL_DAY;
  }

  /** Calcite's casts, and as in Flink those from BOOLEAN to a number. */
  private static SqlTypeCoercionRule casts() {
    Map<SqlTypeName, ImmutableSet<SqlTypeName>> sources =
        new HashMap<>(SqlTypeCoercionRule.instance().getTypeMapping());
    for (SqlTypeName number : SqlTypeName.NUMERIC_TYPES) {
      sources.computeIfPresent(
          number,
          (_, from) ->
              ImmutableSet.<SqlTypeName>builder().addAll(from).add(SqlTypeName.BOOLEAN).build());
    }
    return SqlTypeCoercionRule.instance(sources);
  }
}
