package sqlrec.compiler.plan;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.ImmutableBitSet;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.compiler.analysis.Types;

/**
 * A subquery as an ordinary function of all that it reads from outside: first the left side of
 * {@code IN}, then the outer columns. Rewrites can then move it like any expression, and nothing
 * has to be decorrelated, which is where planners go wrong with NULLs and empty groups.
 */
final class SubqueryOperator extends SqlFunction {
  final RelNode query;
  final List<OuterColumn> outerColumns;

  private SubqueryOperator(SqlKind kind, RelNode query, List<OuterColumn> outerColumns) {
    super("subquery#" + query.getId(), kind, null, null, null, SqlFunctionCategory.SYSTEM);
    this.query = query;
    this.outerColumns = outerColumns;
  }

  /** Replaces every subquery in a plan. */
  static RelNode close(RelNode rel) {
    return close(rel, Set.of());
  }

  private static RelNode close(RelNode rel, Set<CorrelationId> outerRows) {
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : rel.getInputs()) {
      inputs.add(
          close(
              input,
              rel instanceof Correlate && !inputs.isEmpty()
                  ? union(outerRows, rel.getVariablesSet())
                  : outerRows));
    }
    RelNode copy = inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
    List<RelDataTypeField> fields =
        inputs.stream().flatMap(input -> input.getRowType().getFieldList().stream()).toList();
    return copy.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            return toCall(
                subquery.clone(subquery.getType(), visitList(subquery.getOperands())),
                fields,
                outerRows,
                rel.getCluster().getRexBuilder());
          }
        });
  }

  private static RexNode toCall(
      RexSubQuery subquery,
      List<RelDataTypeField> fields,
      Set<CorrelationId> outerRows,
      RexBuilder builder) {
    Map<OuterColumn, RexFieldAccess> outer = OuterColumn.in(subquery.rel);
    RelNode query =
        close(
            subquery.rel, union(outerRows, outer.keySet().stream().map(OuterColumn::row).toList()));
    List<RexNode> bindings = new ArrayList<>();
    outer.forEach(
        (column, access) ->
            bindings.add(outerRows.contains(column.row()) ? access : ownColumn(access, fields)));
    return new Rewriter(builder, List.copyOf(outer.keySet()), bindings).rewrite(subquery, query);
  }

  /** Calcite sometimes numbers a correlated column by another row than the operator's input. */
  private static RexNode ownColumn(RexFieldAccess access, List<RelDataTypeField> fields) {
    RelDataTypeField wanted = access.getField();
    RelDataTypeField found =
        wanted.getIndex() < fields.size() ? fields.get(wanted.getIndex()) : null;
    if (found == null
        || !found
            .getName()
            .replaceAll("\\d+$", "")
            .equalsIgnoreCase(wanted.getName().replaceAll("\\d+$", ""))
        || !Types.of(found.getType()).equals(Types.of(wanted.getType()))) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED,
          "a subquery cannot refer to `"
              + wanted.getName()
              + "` from this place; compute the outer rows in a subquery of FROM first");
    }
    return new RexInputRef(wanted.getIndex(), found.getType());
  }

  private static Set<CorrelationId> union(Set<CorrelationId> some, Collection<CorrelationId> more) {
    Set<CorrelationId> all = new HashSet<>(some);
    all.addAll(more);
    return all;
  }

  /**
   * Reduces every kind of subquery to a scalar one, {@code EXISTS} or {@code IN}. The last has the
   * kind {@code SOME}, as in {@code = SOME}, because Calcite forbids a plain call the kind {@code
   * IN}.
   */
  private record Rewriter(
      RexBuilder builder, List<OuterColumn> outerColumns, List<RexNode> bindings) {
    RexNode rewrite(RexSubQuery subquery, RelNode query) {
      return switch (subquery.getKind()) {
        case SCALAR_QUERY -> call(SqlKind.SCALAR_QUERY, subquery.getType(), query, List.of());
        case EXISTS -> call(SqlKind.EXISTS, subquery.getType(), query, List.of());
        case IN -> in(subquery, query);
        case SOME, ALL -> quantified(subquery, query);
        case ARRAY_QUERY_CONSTRUCTOR -> {
          AggregateCall collect = aggregate(SqlLibraryOperators.ARRAY_AGG, List.of(0), query);
          if (query.getRowType().getFieldCount() != 1) {
            throw new SqlRecException(ErrorCode.UNSUPPORTED, "ARRAY(SELECT ...) takes one column");
          }
          yield builder.makeCall(
              subquery.getType(),
              SqlStdOperatorTable.COALESCE,
              List.of(
                  scalar(collect, query),
                  builder.makeCall(
                      subquery.getType(), SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR, List.of())));
        }
        default ->
            throw new SqlRecException(
                ErrorCode.UNSUPPORTED,
                subquery.getOperator().getName() + " over a subquery is not supported");
      };
    }

    /** Both sides get the same types, so that cells compare by equality. */
    private RexNode in(RexSubQuery subquery, RelNode query) {
      List<RexNode> sought = new ArrayList<>();
      List<RexNode> offered = new ArrayList<>();
      for (RexNode operand : subquery.getOperands()) {
        RexNode column = builder.makeInputRef(query, sought.size());
        DataType common =
            Types.common(operand.getType(), column.getType(), builder.getTypeFactory());
        sought.add(Rewrites.as(operand, common, builder));
        offered.add(Rewrites.as(column, common, builder));
      }
      return call(SqlKind.SOME, subquery.getType(), Rewrites.project(query, offered), sought);
    }

    /** {@code x > SOME (q)} is decided by q's least value, unless q is empty or holds NULL. */
    private RexNode quantified(RexSubQuery subquery, RelNode query) {
      boolean some = subquery.getKind() == SqlKind.SOME;
      SqlKind asked = ((SqlQuantifyOperator) subquery.getOperator()).comparisonKind;
      SqlKind comparison = some ? asked : asked.negateNullSafe();
      RexNode any =
          comparison == SqlKind.EQUALS
              ? in(subquery, query)
              : byExtremes(subquery, comparison, query);
      return builder.ensureType(
          subquery.getType(), some ? any : builder.makeCall(SqlStdOperatorTable.NOT, any), false);
    }

    private RexNode byExtremes(RexSubQuery subquery, SqlKind comparison, RelNode query) {
      if (subquery.operandCount() != 1) {
        throw new SqlRecException(ErrorCode.UNSUPPORTED, "SOME and ALL compare one column");
      }
      RexNode rows = scalar(aggregate(SqlStdOperatorTable.COUNT, List.of(), query), query);
      RexNode values = scalar(aggregate(SqlStdOperatorTable.COUNT, List.of(0), query), query);
      List<RexNode> tests = new ArrayList<>();
      for (SqlAggFunction extreme : List.of(SqlStdOperatorTable.MIN, SqlStdOperatorTable.MAX)) {
        tests.add(
            builder.makeCall(
                RelOptUtil.op(comparison, SqlStdOperatorTable.EQUALS),
                subquery.getOperands().getFirst(),
                scalar(aggregate(extreme, List.of(0), query), query)));
      }
      tests.add(
          builder.makeCall(
              SqlStdOperatorTable.AND,
              builder.makeCall(SqlStdOperatorTable.LESS_THAN, values, rows),
              builder.makeNullLiteral(subquery.getType())));
      return builder.makeCall(
          SqlStdOperatorTable.AND,
          builder.makeCall(
              SqlStdOperatorTable.GREATER_THAN, rows, builder.makeBigintLiteral(BigDecimal.ZERO)),
          builder.makeCall(SqlStdOperatorTable.OR, tests));
    }

    private static AggregateCall aggregate(
        SqlAggFunction function, List<Integer> arguments, RelNode input) {
      return AggregateCall.create(
          SqlParserPos.ZERO,
          function,
          false,
          false,
          false,
          List.of(),
          arguments,
          -1,
          null,
          RelCollations.EMPTY,
          true,
          input,
          null,
          null);
    }

    private RexNode scalar(AggregateCall call, RelNode input) {
      return call(
          SqlKind.SCALAR_QUERY,
          call.getType(),
          LogicalAggregate.create(input, List.of(), ImmutableBitSet.of(), null, List.of(call)),
          List.of());
    }

    private RexNode call(SqlKind kind, RelDataType type, RelNode query, List<RexNode> operands) {
      return builder.makeCall(
          type,
          new SubqueryOperator(kind, query, outerColumns),
          Stream.concat(operands.stream(), bindings.stream()).toList());
    }
  }
}
