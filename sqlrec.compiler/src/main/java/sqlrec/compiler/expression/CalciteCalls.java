package sqlrec.compiler.expression;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.function.Function1;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexExecutorImpl;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.fallback.CalciteCells;
import sqlrec.compiler.fallback.CalciteContext;

/** One operator as Calcite translates it, applied to operands that our own code computes. */
record CalciteCalls(List<RexNode> operands, ScalarCall call) {
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  static boolean involvesInterval(RexCall call) {
    return SqlTypeUtil.isInterval(call.getType())
        || call.getOperands().stream()
            .anyMatch(operand -> SqlTypeUtil.isInterval(operand.getType()));
  }

  static CalciteCalls of(RexCall call, RexBuilder builder) {
    List<RexNode> operands = new ArrayList<>();
    RexNode detached = detach(call, operands);
    RelDataTypeFactory.Builder row = builder.getTypeFactory().builder();
    operands.forEach(operand -> row.add("operand" + row.getFieldCount(), operand.getType()));
    Function1<DataContext, @Nullable Object @Nullable []> compiled;
    try {
      compiled =
          RexExecutorImpl.getExecutable(builder, List.of(detached), row.build()).getFunction();
    } catch (RuntimeException | AssertionError e) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED,
          call.getOperator().getName()
              + " is not supported on "
              + call.getOperands().stream().map(RexNode::getType).toList(),
          e);
    }
    DataType type = Types.of(call.getType());
    List<DataType> parameters =
        operands.stream().map(operand -> Types.of(operand.getType())).toList();
    return new CalciteCalls(
        operands,
        new ScalarCall(
            type,
            parameters,
            false,
            (context, cells) -> {
              for (int i = 0; i < cells.length; i++) {
                cells[i] = CalciteCells.toCalcite(cells[i], parameters.get(i));
              }
              Object result = requireNonNull(compiled.apply(new CalciteContext(context, cells)))[0];
              return inCalendar(CalciteCells.fromCalcite(result, type), type);
            }));
  }

  /** Calcite's arithmetic on times wraps around, and then leaves the years that SQL has. */
  private static @Nullable Object inCalendar(@Nullable Object cell, DataType type) {
    if (cell instanceof Number time
        && (type.kind() == TypeKind.DATE || type.kind() == TypeKind.TIMESTAMP)) {
      long day =
          type.kind() == TypeKind.DATE
              ? time.longValue()
              : Duration.ofMillis(time.longValue()).toDays();
      if (day < FIRST_DAY || day > LAST_DAY) {
        throw new SqlRecException(
            ErrorCode.BAD_VALUE, "overflow: the result is outside the years 1 to 9999");
      }
    }
    return cell;
  }

  /**
   * Replaces operands by input references. Literals, and values that no column could hold, stay.
   */
  private static RexNode detach(RexCall call, List<RexNode> operands) {
    List<RexNode> replaced = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      if (operand instanceof RexLiteral) {
        replaced.add(operand);
      } else if (operand instanceof RexCall inner && Types.find(inner.getType()) == null) {
        replaced.add(detach(inner, operands));
      } else {
        replaced.add(new RexInputRef(operands.size(), operand.getType()));
        operands.add(operand);
      }
    }
    return call.clone(call.getType(), replaced);
  }
}
