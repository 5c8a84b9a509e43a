package sqlrec.compiler.analysis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.metadata.RelColumnOrigin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.dialect.Translator;
import sqlrec.api.function.ScalarFunction;
import sqlrec.api.table.DataType;
import sqlrec.compiler.analysis.feature.LastJoin;
import sqlrec.compiler.operator.order.CellOrder;

/**
 * Makes a query compare, sort and group text by a dialect's collation key. A stored table's primary
 * key is still looked up exactly, since its store may hold two keys that the collation makes one.
 */
record Collating(PackFunction key) {
  private static final Set<SqlKind> COMPARISONS =
      Set.of(
          SqlKind.EQUALS,
          SqlKind.NOT_EQUALS,
          SqlKind.LESS_THAN,
          SqlKind.LESS_THAN_OR_EQUAL,
          SqlKind.GREATER_THAN,
          SqlKind.GREATER_THAN_OR_EQUAL,
          SqlKind.IS_DISTINCT_FROM,
          SqlKind.IS_NOT_DISTINCT_FROM);

  static RelNode of(@Nullable Translator dialect, RelNode query) {
    ScalarFunction key = dialect == null ? null : dialect.collationKey().orElse(null);
    return dialect == null || key == null
        ? query
        : new Collating(new PackFunction(dialect.name() + "." + key.name(), key)).apply(query);
  }

  private RelNode apply(RelNode written) {
    RelNode rel =
        written.getInputs().isEmpty()
            ? written
            : written.copy(
                written.getTraitSet(), written.getInputs().stream().map(this::apply).toList());
    return switch (rel) {
      // Its condition finds rows in an index, whose keys are exact.
      case LastJoin join -> join;
      case Sort sort -> sorted(sort);
      case Aggregate aggregate -> new CollatedGroups(this, aggregate).build();
      case SetOp set
          when set.getRowType().getFieldList().stream()
              .anyMatch(field -> SqlTypeUtil.isCharacter(field.getType())) ->
          combined(set);
      default -> rel.accept(new Comparisons(rel));
    };
  }

  /** Any value but text is its own key. */
  RexNode keyOf(RexNode value, RelNode in) {
    if (!SqlTypeUtil.isCharacter(value.getType())) {
      return value;
    }
    var types = in.getCluster().getTypeFactory();
    return in.getCluster()
        .getRexBuilder()
        .makeCall(
            types.createTypeWithNullability(
                Types.toCalcite(DataType.VARCHAR, types), value.getType().isNullable()),
            key,
            List.of(value));
  }

  /** The columns of the rows, and then the key of each. */
  RelNode withKeys(RelNode rows) {
    List<RexNode> fields = new ArrayList<>(fieldsOf(rows));
    fieldsOf(rows).forEach(field -> fields.add(keyOf(field, rows)));
    return project(rows, fields, null);
  }

  static boolean isText(RelNode rows, int field) {
    return SqlTypeUtil.isCharacter(rows.getRowType().getFieldList().get(field).getType());
  }

  static List<RexNode> fieldsOf(RelNode rows) {
    return List.copyOf(rows.getCluster().getRexBuilder().identityProjects(rows.getRowType()));
  }

  static RelNode project(RelNode rows, List<RexNode> fields, @Nullable List<String> names) {
    return LogicalProject.create(rows, List.of(), fields, names, Set.of());
  }

  private RelNode sorted(Sort sort) {
    RelNode input = sort.getInput();
    List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
    if (keys.stream().noneMatch(each -> isText(input, each.getFieldIndex()))) {
      return sort;
    }
    int width = input.getRowType().getFieldCount();
    RelNode byKeys =
        LogicalSort.create(
            withKeys(input),
            RelCollations.of(
                keys.stream()
                    .map(each -> each.withFieldIndex(each.getFieldIndex() + width))
                    .toList()),
            sort.offset,
            sort.fetch);
    return project(byKeys, fieldsOf(byKeys).subList(0, width), sort.getRowType().getFieldNames());
  }

  private RelNode combined(SetOp set) {
    if (!(set instanceof Union)) {
      throw Term.refusal(set.kind + " of text", "use IN or NOT IN, which follow its collation");
    }
    ImmutableBitSet all = ImmutableBitSet.range(set.getRowType().getFieldCount());
    return set.all
        ? set
        : new CollatedGroups(
                this,
                LogicalAggregate.create(
                    LogicalUnion.create(set.getInputs(), true), List.of(), all, null, List.of()))
            .build();
  }

  /** Rewrites the expressions of one operator. */
  private final class Comparisons extends RexShuttle {
    private final RelNode rel;

    Comparisons(RelNode rel) {
      this.rel = rel;
    }

    @Override
    public RexNode visitCall(RexCall written) {
      RexCall call = (RexCall) super.visitCall(written);
      List<RexNode> operands = call.getOperands();
      if (operands.isEmpty()
          || !operands.stream().allMatch(operand -> SqlTypeUtil.isCharacter(operand.getType()))) {
        return call;
      }
      if (call.isA(SqlKind.GREATEST) || call.isA(SqlKind.LEAST)) {
        return extreme(call);
      }
      boolean looksUp = call.isA(SqlKind.EQUALS) && operands.stream().anyMatch(this::isPrimaryKey);
      return COMPARISONS.contains(call.getKind()) && !looksUp
          ? call.clone(call.getType(), keysOf(operands))
          : call;
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery written) {
      RexSubQuery query =
          (RexSubQuery) super.visitSubQuery(written.clone(Collating.this.apply(written.rel)));
      if (query.getOperands().stream()
              .noneMatch(operand -> SqlTypeUtil.isCharacter(operand.getType()))
          || (query.isA(SqlKind.IN)
              && query.getOperands().size() == 1
              && isPrimaryKey(query.getOperands().getFirst()))) {
        return query;
      }
      return query
          .clone(query.getType(), keysOf(query.getOperands()))
          .clone(project(query.rel, keysOf(fieldsOf(query.rel)), null));
    }

    @Override
    public RexNode visitOver(RexOver written) {
      RexOver over = (RexOver) super.visitOver(written);
      boolean isMin = over.getKind() == SqlKind.MIN;
      if (!(isMin || over.getKind() == SqlKind.MAX) || !SqlTypeUtil.isCharacter(over.getType())) {
        return over;
      }
      RexNode text = over.getOperands().getFirst();
      RexWindow window = over.getWindow();
      return rel.getCluster()
          .getRexBuilder()
          .makeOver(
              over.getType(),
              isMin ? SqlStdOperatorTable.ARG_MIN : SqlStdOperatorTable.ARG_MAX,
              List.of(text, keyOf(text, rel)),
              window.partitionKeys,
              window.orderKeys,
              window.getLowerBound(),
              window.getUpperBound(),
              window.getExclude(),
              window.isRows(),
              true,
              false,
              false,
              false);
    }

    @Override
    public RexWindow visitWindow(RexWindow written) {
      RexWindow window = super.visitWindow(written);
      return rel.getCluster()
          .getRexBuilder()
          .makeWindow(
              keysOf(window.partitionKeys),
              ImmutableList.copyOf(
                  window.orderKeys.stream()
                      .map(order -> new RexFieldCollation(keyOf(order.left, rel), order.right))
                      .toList()),
              window.getLowerBound(),
              window.getUpperBound(),
              window.isRows(),
              window.getExclude());
    }

    private RexNode extreme(RexCall call) {
      int sign = call.isA(SqlKind.GREATEST) ? 1 : -1;
      int count = call.operandCount();
      OwnFunction byKeys =
          new OwnFunction(
              call.getKind().lowerName,
              types ->
                  OwnFunction.strict(
                      DataType.VARCHAR,
                      types,
                      cells ->
                          cells[
                              IntStream.range(0, count)
                                  .boxed()
                                  .max(
                                      (a, b) ->
                                          sign
                                              * CellOrder.compare(
                                                  cells[count + a], cells[count + b]))
                                  .orElseThrow()]));
      return rel.getCluster()
          .getRexBuilder()
          .makeCall(
              call.getType(),
              new PackFunction("collated." + byKeys.name(), byKeys),
              Stream.concat(call.getOperands().stream(), keysOf(call.getOperands()).stream())
                  .toList());
    }

    private List<RexNode> keysOf(List<RexNode> values) {
      return values.stream().map(value -> keyOf(value, rel)).toList();
    }

    private boolean isPrimaryKey(RexNode value) {
      if (!(RexUtil.removeCast(value) instanceof RexInputRef field)) {
        return false;
      }
      RelNode rows = rel instanceof Join || rel.getInputs().isEmpty() ? rel : rel.getInput(0);
      RelColumnOrigin origin =
          rel.getCluster().getMetadataQuery().getColumnOrigin(rows, field.getIndex());
      Source source =
          origin == null || origin.isDerived()
              ? null
              : origin.getOriginTable().unwrap(Source.class);
      return source != null
          && source.stored() != null
          && source.stored().definition().keyColumn()
              == requireNonNull(origin).getOriginColumnOrdinal();
    }
  }
}
