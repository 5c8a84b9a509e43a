package sqlrec.compiler.expression;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Table;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.operator.Kernel;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.operator.order.CellOrder;

/** Compiles expressions with Janino into a {@link Kernel}: one typed loop for each. */
public final class KernelCompiler {
  private static final String IMPORTS =
      Stream.of(
              BigDecimal.class,
              SqlRecException.class,
              Column.class,
              ColumnBuilder.class,
              Footprint.class,
              Table.class,
              Arithmetic.class,
              Casts.class,
              SeededRandom.class,
              CellOrder.class,
              Kernel.class,
              QueryRun.class)
          .map(type -> "import " + type.getName() + ";\n")
          .collect(Collectors.joining());

  /**
   * A column is paid for once it is made, but a batch of long texts could fill the heap before
   * that.
   */
  private static final long LARGEST_UNPAID = 1 << 20;

  private final List<Object> constants = new ArrayList<>();
  private final ExpressionScope scope;

  private KernelCompiler(ExpressionScope scope) {
    this.scope = scope;
  }

  public static Kernel filter(RexNode condition, ExpressionScope scope) {
    KernelCompiler compiler = new KernelCompiler(scope);
    return compiler.compile(
        "public int filter(QueryRun run, Table batch, int[] rows) {\nint count = 0;\n"
            + compiler.loop(
                condition,
                DataType.BOOLEAN,
                value -> "rows[count] = row; count += " + value.isTrue() + " ? 1 : 0;")
            + "return count;\n}\n");
  }

  public static Kernel projection(List<RexNode> expressions, ExpressionScope scope) {
    KernelCompiler compiler = new KernelCompiler(scope);
    StringBuilder dispatch =
        new StringBuilder(
            "public Column evaluate(int expression, QueryRun run, Table batch) {\nswitch (expression) {\n");
    StringBuilder methods = new StringBuilder();
    for (int i = 0; i < expressions.size(); i++) {
      DataType type = Types.of(expressions.get(i).getType());
      dispatch.append("case " + i + ": return column" + i + "(run, batch);\n");
      methods
          .append(
              "Column column"
                  + i
                  + "(QueryRun run, Table batch) {\nColumnBuilder out = new ColumnBuilder("
                  + new MethodBody(compiler.constants).constant(type, DataType.class)
                  + ", batch.rowCount());\nlong made = Footprint.CELL * batch.rowCount();\n")
          .append(compiler.loop(expressions.get(i), type, KernelCompiler::append))
          .append("run.memory().hold(made);\nreturn out.build();\n}\n");
    }
    return compiler.compile(
        dispatch + "}\nreturn super.evaluate(expression, run, batch);\n}\n" + methods);
  }

  private static String append(Value value) {
    String add =
        switch (value.type().kind().storage()) {
          case LONG ->
              "addLong("
                  + value.code()
                  + (value.type().kind() == TypeKind.BOOLEAN ? " ? 1L : 0L)" : ")");
          case DOUBLE -> "addDouble(" + value.code() + ")";
          case OBJECT ->
              "add("
                  + value.code()
                  + "); made += Footprint.ofObject("
                  + value.code()
                  + "); if (made > "
                  + LARGEST_UNPAID
                  + ") { run.memory().hold(made); made = 0L; }";
        };
    return "if (" + value.isNull() + ") { out.addNull(); } else { out." + add + "; }";
  }

  private String loop(RexNode expression, DataType type, Function<Value, String> use) {
    MethodBody body = new MethodBody(constants);
    Value value = new ExpressionWriter(body, scope).writeWhole(expression, type);
    return body.columns().stream()
            .map(column -> "Column c" + column + " = batch.column(" + column + ");\n")
            .collect(Collectors.joining())
        + "for (int row = 0, size = batch.rowCount(); row < size; row++) {\nif ((row & 1023) == 1023) { run.context().checkCancelled(); }\n"
        + body.code()
        + use.apply(value)
        + "\n}\n";
  }

  private Kernel compile(String methods) {
    SimpleCompiler janino = new SimpleCompiler();
    // Generated code names only this bundle's classes and the API's, so this bundle's loader is
    // enough.
    janino.setParentClassLoader(KernelCompiler.class.getClassLoader());
    try {
      janino.cook(
          IMPORTS
              + "public final class Generated extends Kernel {\nprivate final Object[] K;\npublic Generated(Object[] constants) { K = constants; }\n"
              + methods
              + "}\n");
      return (Kernel)
          janino
              .getClassLoader()
              .loadClass("Generated")
              .getConstructor(Object[].class)
              .newInstance((Object) constants.toArray());
    } catch (CompileException
        | ReflectiveOperationException
        | org.codehaus.commons.compiler.InternalCompilerException e) {
      if (String.valueOf(SqlRecException.from(e).getMessage()).contains("64 KB")) {
        throw new SqlRecException(
            ErrorCode.LIMIT,
            "an expression is too large to compile; split it over several columns or statements",
            e);
      }
      throw new IllegalStateException("generated code does not compile:\n" + methods, e);
    }
  }
}
