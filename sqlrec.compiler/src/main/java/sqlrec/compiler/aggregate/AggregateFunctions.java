package sqlrec.compiler.aggregate;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.expression.Arithmetic;
import sqlrec.compiler.operator.Accumulator;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.operator.order.CellOrder;
import sqlrec.compiler.operator.order.RowOrder;
import sqlrec.compiler.plan.Orderings;
import sqlrec.compiler.summary.FeatureAggregate;
import sqlrec.compiler.summary.FeatureAggregates;
import sqlrec.compiler.summary.FeatureFunction;

/** Picks the accumulator for a call of an aggregate function. */
public final class AggregateFunctions {
  /** Those whose state grows with their rows. */
  private static final Set<SqlKind> GATHERING =
      Set.of(
          SqlKind.LISTAGG,
          SqlKind.ARRAY_AGG,
          SqlKind.COLLECT,
          SqlKind.MODE,
          SqlKind.PERCENTILE_CONT,
          SqlKind.PERCENTILE_DISC,
          SqlKind.JSON_ARRAYAGG,
          SqlKind.JSON_OBJECTAGG);

  private AggregateFunctions() {}

  /**
   * A maker of accumulators, which refuses a function that we do not have.
   *
   * @param operands the expressions of the call's arguments
   * @param columnOf from a field of the aggregate's input to its column in {@code input}
   * @param takesJson whether the last argument is JSON text that another JSON function made
   */
  public static Function<QueryRun, Accumulator> of(
      AggregateCall call,
      List<RexNode> operands,
      ImmutableBitSet groupSet,
      Schema input,
      IntUnaryOperator columnOf,
      boolean takesJson) {
    int[] arguments = call.getArgList().stream().mapToInt(columnOf::applyAsInt).toArray();
    RowOrder order = Orderings.of(call.getCollation().getFieldCollations(), columnOf);
    boolean isFeature = call.getAggregation() instanceof FeatureFunction;
    Supplier<Accumulator> common =
        isFeature
            ? summarizing(call, operands, arguments)
            : plain(call, groupSet, input, arguments);
    Supplier<Accumulator> plain = common != null ? common : rare(call, arguments, order, takesJson);
    // Under a collation, values are distinct if their keys are.
    int[] distinctBy =
        call.distinctKeys == null
            ? arguments
            : call.distinctKeys.asList().stream().mapToInt(columnOf::applyAsInt).toArray();
    int filter = call.hasFilter() ? columnOf.applyAsInt(call.filterArg) : -1;
    boolean gathers =
        isFeature
            || GATHERING.contains(call.getAggregation().getKind())
            || call.getAggregation().getName().equals(PredictionQuality.AUC);
    return run -> {
      Accumulator accumulator = plain.get();
      accumulator =
          gathers ? Modifiers.gathering(accumulator, arguments, run.memory()) : accumulator;
      accumulator =
          call.isDistinct() || call.distinctKeys != null
              ? Modifiers.distinct(accumulator, distinctBy, run.memory())
              : accumulator;
      accumulator =
          order.keys().isEmpty() ? accumulator : Modifiers.ordered(accumulator, order, run);
      return filter < 0 ? accumulator : Modifiers.filtered(accumulator, filter);
    };
  }

  private static Supplier<Accumulator> summarizing(
      AggregateCall call, List<RexNode> operands, int[] arguments) {
    FeatureAggregate aggregate =
        requireNonNull(
            new FeatureAggregates(operands, arguments, Types.of(call.getType()))
                .of(call.getAggregation(), false, false));
    return () -> new Summarizing(aggregate);
  }

  private static @Nullable Supplier<Accumulator> plain(
      AggregateCall call, ImmutableBitSet groupSet, Schema input, int[] arguments) {
    DataType type = Types.of(call.getType());
    SqlKind kind = call.getAggregation().getKind();
    int first = arguments.length == 0 ? -1 : arguments[0];
    return switch (kind) {
      case COUNT, REGR_COUNT -> () -> new Count(arguments);
      case GROUPING -> () -> grouping(call, groupSet);
      case SUM, AVG ->
          kind == SqlKind.AVG
                  && input.type(first).kind().isInteger()
                  && type.equals(DataType.DOUBLE)
              ? () -> new IntegerAverage(first)
              : sum(first, type, kind == SqlKind.AVG);
      case MIN, MAX -> extreme(first, type, kind == SqlKind.MIN ? -1 : 1);
      case BIT_AND -> bits(first, type, (left, right) -> left & right);
      case BIT_OR -> bits(first, type, (left, right) -> left | right);
      case BIT_XOR -> bits(first, type, (left, right) -> left ^ right);
      case ANY_VALUE, FIRST_VALUE -> () -> new ObjectFold(first, type, (held, cell) -> held);
      case LAST_VALUE -> () -> new ObjectFold(first, type, (held, cell) -> cell);
      case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP ->
          () ->
              new Variance(
                  first,
                  type,
                  kind == SqlKind.VAR_SAMP || kind == SqlKind.STDDEV_SAMP,
                  kind == SqlKind.STDDEV_POP || kind == SqlKind.STDDEV_SAMP);
      case LISTAGG -> () -> new ListAggregate(first, arguments.length > 1 ? arguments[1] : -1);
      case ARRAY_AGG, COLLECT ->
          () ->
              new ArrayAggregate(
                  first,
                  DataType.array(input.type(first)),
                  kind == SqlKind.COLLECT || call.ignoreNulls());
      default -> null;
    };
  }

  private static Supplier<Accumulator> rare(
      AggregateCall call, int[] arguments, RowOrder order, boolean takesJson) {
    String name = call.getAggregation().getName();
    SqlKind kind = call.getAggregation().getKind();
    boolean isPercentile = call.getAggregation().isPercentile();
    int[] columns =
        isPercentile ? new int[] {arguments[0], order.keys().getFirst().column()} : arguments;
    Supplier<RowFold.State> state =
        switch (kind) {
          case ARG_MAX -> () -> new Statistics.AtExtreme(1);
          case ARG_MIN -> () -> new Statistics.AtExtreme(-1);
          case MODE -> Statistics.Mode::new;
          case PERCENTILE_CONT, PERCENTILE_DISC ->
              () -> new Statistics.Percentile(kind == SqlKind.PERCENTILE_CONT);
          case JSON_ARRAYAGG, JSON_OBJECTAGG ->
              () ->
                  new JsonAggregate(
                      kind == SqlKind.JSON_OBJECTAGG, name.endsWith("NULL_ON_NULL"), takesJson);
          default ->
              switch (name) {
                case PredictionQuality.AUC -> PredictionQuality.AreaUnderCurve::new;
                case PredictionQuality.LOG_LOSS -> PredictionQuality.LogLoss::new;
                case "CORR", "COVAR_POP", "COVAR_SAMP", "REGR_SXX", "REGR_SYY" ->
                    () -> new Statistics.Comoments(name);
                default ->
                    throw new SqlRecException(
                        ErrorCode.UNSUPPORTED, name + " is not supported here");
              };
        };
    return () -> new RowFold(columns, Types.of(call.getType()), state);
  }

  private static @Nullable Supplier<Accumulator> bits(
      int argument, DataType type, LongBinaryOperator operator) {
    return type.kind().isInteger() ? () -> new LongFold(argument, type, operator) : null;
  }

  private static Supplier<Accumulator> sum(int argument, DataType type, boolean averages) {
    return switch (type.kind().storage()) {
      case LONG -> () -> new LongFold(argument, type, Arithmetic::add);
      case DOUBLE -> () -> new DoubleFold(argument, type, Double::sum, averages);
      case OBJECT ->
          () ->
              new ObjectFold(
                  argument,
                  type,
                  (sum, cell) -> ((BigDecimal) sum).add((BigDecimal) cell),
                  (sum, count) ->
                      Arithmetic.divide(
                          (BigDecimal) sum, BigDecimal.valueOf(averages ? count : 1), type));
    };
  }

  private static Supplier<Accumulator> extreme(int argument, DataType type, int sign) {
    return switch (type.kind().storage()) {
      case LONG -> () -> new LongFold(argument, type, sign < 0 ? Math::min : Math::max);
      case DOUBLE ->
          () ->
              new DoubleFold(
                  argument,
                  type,
                  (held, cell) -> CellOrder.compareDoubles(cell, held) * sign > 0 ? cell : held,
                  false);
      case OBJECT ->
          () ->
              new ObjectFold(
                  argument,
                  type,
                  (held, cell) ->
                      Integer.signum(CellOrder.compare(cell, held)) == sign ? cell : held);
    };
  }

  private static Accumulator grouping(AggregateCall call, ImmutableBitSet groupSet) {
    long bits =
        call.getArgList().stream()
            .mapToLong(key -> groupSet.get(key) ? 0 : 1)
            .reduce(0, (high, low) -> (high << 1) | low);
    return new Accumulator() {
      @Override
      public void add(int[] groups, int groupCount, Table batch) {
        // The value depends on the grouping set alone.
      }

      @Override
      public Column finish(int groupCount) {
        return Column.repeat(DataType.BIGINT, bits, groupCount);
      }
    };
  }
}
