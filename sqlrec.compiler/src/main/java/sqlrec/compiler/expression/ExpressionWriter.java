package sqlrec.compiler.expression;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;
import sqlrec.compiler.analysis.PackFunction;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.operator.Subquery;

/** Writes the Java that computes an expression for one row. */
final class ExpressionWriter {
  /** From this many constants on, {@code x IN (...)} is a set. */
  private static final int SET_SIZE = 8;

  private final MethodBody body;
  private final ExpressionScope scope;
  private final NumericCode numbers;

  /** The random calls that stand once in the text and several times in the expression. */
  private final Map<SqlParserPos, Draw> draws = new HashMap<>();

  private record Draw(Value value, String isPending) {}

  ExpressionWriter(MethodBody body, ExpressionScope scope) {
    this.body = body;
    this.scope = scope;
    this.numbers = new NumericCode(body);
  }

  /**
   * Writes a whole expression. Calcite copies the first operand of {@code CASE}, {@code BETWEEN},
   * {@code IN} and others, and all copies of a random call must have one value.
   */
  Value writeWhole(RexNode node, DataType as) {
    Set<SqlParserPos> seen = new HashSet<>();
    node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            if (!call.getOperator().isDeterministic() && !seen.add(call.getParserPosition())) {
              draws.computeIfAbsent(
                  call.getParserPosition(),
                  _ ->
                      new Draw(
                          body.variable(Types.of(call.getType())),
                          body.declare("boolean", "true")));
            }
            return super.visitCall(call);
          }
        });
    return write(node, as);
  }

  private Value write(RexNode node, DataType as) {
    Constant constant = Constant.of(node);
    DataType own = Types.of(node.getType());
    if (constant != null && own.kind().isNumber() && as.kind() == TypeKind.DOUBLE) {
      return body.literal(Casts.cast(constant.value(), own, as), as);
    }
    return numbers.cast(
        constant != null ? body.literal(constant.value(), own) : compute(node, own), as);
  }

  private Value write(RexNode node) {
    return write(node, Types.of(node.getType()));
  }

  private Value compute(RexNode node, DataType type) {
    return switch (node) {
      case RexInputRef input -> body.column(scope.columnOf(input.getIndex()), type);
      case RexFieldAccess outer when outer.getReferenceExpr() instanceof RexCorrelVariable ->
          body.unboxed("run.get(" + scope.cellOf(outer) + ")", type);
      case RexFieldAccess field -> {
        Value row = write(field.getReferenceExpr());
        yield body.unboxed(
            row.isNull()
                + " ? (Object) null : ((java.util.List) "
                + row.code()
                + ").get("
                + field.getField().getIndex()
                + ")",
            type);
      }
      case RexCall call
          when !call.getOperator().isDeterministic()
              && draws.containsKey(call.getParserPosition()) -> {
        Draw draw = draws.get(call.getParserPosition());
        body.line("if (" + draw.isPending() + ") { " + draw.isPending() + " = false;");
        body.assign(draw.value(), call(call, type));
        body.line("}");
        yield draw.value();
      }
      case RexCall call -> call(call, type);
      default ->
          throw new SqlRecException(
              ErrorCode.UNSUPPORTED,
              node instanceof RexDynamicParam
                  ? "parameters (?) are not supported; use `get`('name')"
                  : "this kind of expression is not supported");
    };
  }

  private Value call(RexCall call, DataType type) {
    List<RexNode> operands = call.getOperands();
    Subquery subquery = scope.subquery(call);
    if (subquery != null) {
      return subquery(call, subquery, type);
    }
    if (call.getOperator() instanceof PackFunction pack) {
      if (!pack.function().isNonBlocking()) {
        body.line("run.context().beforeBlocking();");
      }
      return invoke(
          pack.getName(),
          pack.function()
              .bind(operands.stream().map(operand -> Types.of(operand.getType())).toList()),
          operands);
    }
    return switch (call.getKind()) {
      case AND -> connect(operands, false);
      case OR -> {
        Value inSet = inSet(operands);
        yield inSet != null ? inSet : connect(operands, true);
      }
      case NOT -> {
        Value operand = write(operands.getFirst(), DataType.BOOLEAN);
        yield body.strict(type, "!" + operand.code(), operand);
      }
      case IS_NULL -> known(write(operands.getFirst()).isNull());
      case IS_NOT_NULL -> known("!" + write(operands.getFirst()).isNull());
      case IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
          truth(call.getKind(), write(operands.getFirst(), DataType.BOOLEAN));
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          IS_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM ->
          compare(call);
      case CASE, IF -> choose(operands, type);
      case COALESCE, NVL -> coalesce(operands, type);
      case SEARCH -> write(RexUtil.expandSearch(scope.builder(), null, call), type);
      case PLUS_PREFIX -> write(operands.getFirst(), type);
      default -> other(call, type);
    };
  }

  private Value other(RexCall call, DataType type) {
    if (type.kind() == TypeKind.NULL) {
      return Value.nullOf(type);
    }
    if (call.getOperator().getName().matches("RAND|RAND_INTEGER")) {
      return random(call, type);
    }
    if (call.getOperator().equals(SqlStdOperatorTable.JSON_VALUE)
        && !SqlTypeUtil.isCharacter(call.getType())) {
      // Calcite's RETURNING is a Java cast, which fails on all but one class of number.
      RelDataType text = Types.toCalcite(DataType.VARCHAR, scope.builder().getTypeFactory());
      return write(call.clone(text, call.getOperands()), type);
    }
    if (NumericCode.handles(call)) {
      return numbers.apply(
          call,
          call.getOperands().stream()
              .map(
                  operand ->
                      write(operand, NumericCode.operandType(call, Types.of(operand.getType()))))
              .toList());
    }
    boolean plain = !CalciteCalls.involvesInterval(call);
    if (plain
        && call.getKind() == SqlKind.CAST
        && call.operandCount() == 1
        && !(SqlTypeUtil.isCharacter(call.getType()) && call.getType().getPrecision() >= 0)) {
      return numbers.cast(write(call.getOperands().getFirst()), type);
    }
    ScalarCall standard = plain ? StandardCalls.of(call) : null;
    String name = call.getOperator().getName();
    if (standard != null) {
      return invoke(
          name,
          standard,
          call.getOperands().stream()
              .filter(operand -> operand.getType().getSqlTypeName() != SqlTypeName.SYMBOL)
              .toList());
    }
    CalciteCalls translated = CalciteCalls.of(call, scope.builder());
    return invoke(name, translated.call(), translated.operands());
  }

  /** A seed that is the same for all rows starts one sequence; any other gives its row's number. */
  private Value random(RexCall call, DataType type) {
    List<Value> operands =
        call.getOperands().stream().map(operand -> write(operand, DataType.BIGINT)).toList();
    boolean whole = type.kind().isInteger();
    String generator = "java.util.concurrent.ThreadLocalRandom.current()";
    if (operands.size() > (whole ? 1 : 0)) {
      boolean shared = RelOptUtil.InputFinder.bits(call.getOperands().getFirst()).isEmpty();
      generator =
          "SeededRandom.of(run, %s, %s)"
              .formatted(shared ? scope.newCell() : -1, operands.getFirst().code());
    }
    return body.strict(
        type,
        whole
            ? "(long) "
                + generator
                + ".nextInt(SeededRandom.bound("
                + operands.getLast().code()
                + "))"
            : generator + ".nextDouble()",
        operands.toArray(Value[]::new));
  }

  private Value invoke(String name, ScalarCall call, List<RexNode> operands) {
    List<Value> arguments = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      arguments.add(write(operands.get(i), call.parameterTypes().get(i)));
    }
    String skips = call.nullOnNullInput() ? body.anyNull(arguments) : Value.NEVER;
    String result = body.declare("Object", "null");
    // The call is written out here so that each site has its own profile and can inline its
    // function.
    body.line(
        "if (!"
            + skips
            + ") { try { "
            + result
            + " = "
            + body.constant(call.body(), ScalarCall.Body.class)
            + ".evaluate(run.context(), "
            + cells(arguments)
            + "); } catch (RuntimeException e) { throw SqlRecException.from(e).within("
            + body.constant(name, String.class)
            + "); } }");
    return body.unboxed(result, call.resultType());
  }

  private Value subquery(RexCall call, Subquery subquery, DataType type) {
    String operands =
        body.declare("Object[]", cells(call.getOperands().stream().map(this::write).toList()));
    String result = body.constant(subquery, Subquery.class) + ".run(run, " + operands + ")";
    return switch (call.getKind()) {
      case EXISTS -> known(result + ".rows().rowCount() > 0");
      case SOME -> body.unboxed(result + ".contains(" + operands + ")", type);
      default -> body.unboxed(result + ".scalar()", type);
    };
  }

  /** {@code AND} or {@code OR}, which stops at the first operand that is {@code decisive}. */
  private Value connect(List<RexNode> operands, boolean decisive) {
    String decided = body.declare("boolean", "false");
    String sawNull = body.declare("boolean", "false");
    for (RexNode operand : operands) {
      body.line("if (!" + decided + ") {");
      Value value = write(operand, DataType.BOOLEAN);
      body.line(
          "if ("
              + value.isNull()
              + ") { "
              + sawNull
              + " = true; } else { "
              + decided
              + " = "
              + value.code()
              + " == "
              + decisive
              + "; } }");
    }
    return new Value(
        body.declare("boolean", decided + " == " + decisive),
        body.declare("boolean", sawNull + " && !" + decided),
        DataType.BOOLEAN);
  }

  private @Nullable Value inSet(List<RexNode> alternatives) {
    RexNode sought =
        alternatives.getFirst() instanceof RexCall first && first.getKind() == SqlKind.EQUALS
            ? first.getOperands().getFirst()
            : null;
    if (alternatives.size() < SET_SIZE || sought == null || !RexUtil.isDeterministic(sought)) {
      return null;
    }
    DataType type = Types.of(sought.getType());
    Set<Object> cells = new HashSet<>();
    for (RexNode alternative : alternatives) {
      if (!(alternative instanceof RexCall test)
          || test.getKind() != SqlKind.EQUALS
          || !test.getOperands().getFirst().equals(sought)
          || !comparedAs(test).equals(type)
          || type.kind().storage() == TypeKind.Storage.DOUBLE
          || !type.parts().isEmpty()
          || !(Constant.of(test.getOperands().getLast()) instanceof Constant(Object cell))
          || cell == null) {
        return null;
      }
      cells.add(requireNonNull(Values.convert(cell, type)));
    }
    Value value = write(sought);
    return body.strict(
        DataType.BOOLEAN,
        body.constant(cells, Set.class) + ".contains(" + value.boxed() + ")",
        value);
  }

  private DataType comparedAs(RexCall call) {
    return Types.common(
        call.getOperands().getFirst().getType(),
        call.getOperands().getLast().getType(),
        scope.builder().getTypeFactory());
  }

  private Value compare(RexCall call) {
    DataType common = comparedAs(call);
    SqlKind kind = call.getKind();
    boolean isStrict = kind != SqlKind.IS_DISTINCT_FROM && kind != SqlKind.IS_NOT_DISTINCT_FROM;
    if (isStrict && common.kind() == TypeKind.ROW) {
      return invoke(kind.sql, RowComparison.call(kind, common), call.getOperands());
    }
    Value left = write(call.getOperands().getFirst(), common);
    Value right = write(call.getOperands().getLast(), common);
    if (isStrict) {
      return numbers.compare(call.getKind(), left, right);
    }
    String same =
        "(("
            + left.isNull()
            + " && "
            + right.isNull()
            + ") || "
            + numbers.compare(SqlKind.EQUALS, left, right).isTrue()
            + ")";
    return known(call.getKind() == SqlKind.IS_DISTINCT_FROM ? "!" + same : same);
  }

  private Value truth(SqlKind kind, Value value) {
    String holds =
        "(!"
            + value.isNull()
            + " && "
            + value.code()
            + " == "
            + (kind == SqlKind.IS_TRUE || kind == SqlKind.IS_NOT_TRUE)
            + ")";
    return known(kind == SqlKind.IS_TRUE || kind == SqlKind.IS_FALSE ? holds : "!" + holds);
  }

  private Value choose(List<RexNode> operands, DataType type) {
    Value result = body.variable(type);
    String open = body.declare("boolean", "true");
    for (int i = 0; i < operands.size(); i += 2) {
      boolean isElse = i == operands.size() - 1;
      body.line("if (" + open + ") {");
      body.line(
          "if ("
              + (isElse ? open : write(operands.get(i), DataType.BOOLEAN).isTrue())
              + ") { "
              + open
              + " = false;");
      body.assign(result, write(operands.get(isElse ? i : i + 1), type));
      body.line("} }");
    }
    return result;
  }

  private Value coalesce(List<RexNode> operands, DataType type) {
    Value result = body.variable(type);
    for (RexNode operand : operands) {
      body.line("if (" + result.isNull() + ") {");
      body.assign(result, write(operand, type));
      body.line("}");
    }
    return result;
  }

  private Value known(String test) {
    return new Value(body.declare("boolean", test), Value.NEVER, DataType.BOOLEAN);
  }

  private static String cells(List<Value> values) {
    return values.stream()
        .map(Value::boxed)
        .collect(Collectors.joining(", ", "new Object[] {", "}"));
  }
}
