package sqlrec.udf;

import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.BOOLEAN;
import static sqlrec.api.table.DataType.DOUBLE;
import static sqlrec.api.table.DataType.FLOAT;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.VARCHAR;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.Argument;
import sqlrec.api.function.Arguments;
import sqlrec.api.function.FunctionContext;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.function.ScalarFunction;
import sqlrec.api.function.TableCall;
import sqlrec.api.meter.Meters;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.Values;

/** Calls the packs' functions as the engine does, and is the context that they run in. */
final class Request implements FunctionContext, Meters {
  /** A value whose type cannot be told from its class. */
  record Typed(Object value, DataType type) {}

  final RecommendationFunctions pack = new RecommendationFunctions();
  final Map<String, String> variables = new LinkedHashMap<>();
  final Map<String, String> metricTags = new HashMap<>();
  final Map<String, Double> recorded = new HashMap<>();
  boolean cancelled;

  /** A table of columns given as a name, then a list of cells, and so on. */
  static Table table(Object... namesAndCells) {
    List<Field> fields = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < namesAndCells.length; i += 2) {
      Typed cells = typed(namesAndCells[i + 1]);
      ColumnBuilder column = new ColumnBuilder(cells.type().element(), 0);
      ((List<?>) cells.value()).forEach(column::add);
      fields.add(new Field((String) namesAndCells[i], column.type()));
      columns.add(column.build());
    }
    return new Table(new Schema(fields), columns.toArray(Column[]::new), columns.getFirst().size());
  }

  static List<Object> list(Object... cells) {
    return Arrays.asList(cells);
  }

  static List<Object> cells(Table table, String column) {
    Column cells = table.column(table.schema().require(column, "result"));
    return IntStream.range(0, table.rowCount()).mapToObj(cells::get).toList();
  }

  private static Typed typed(Object value) {
    return value instanceof Typed typed
        ? typed
        : new Typed(
            value,
            switch (value) {
              case null -> DataType.NULL;
              case String _ -> VARCHAR;
              case Integer _ -> INTEGER;
              case Long _ -> BIGINT;
              case Float _ -> FLOAT;
              case Double _ -> DOUBLE;
              case Boolean _ -> BOOLEAN;
              case BigDecimal decimal -> DataType.decimal(decimal.precision(), decimal.scale());
              case List<?> list -> DataType.array(elementType(list));
              case Map<?, ?> map ->
                  DataType.map(elementType(map.keySet()), elementType(map.values()));
              default -> throw new IllegalArgumentException(value.toString());
            });
  }

  private static DataType elementType(Collection<?> elements) {
    return typed(elements.stream().filter(Objects::nonNull).findFirst().orElse(null)).type();
  }

  List<ScalarFunction> scalars() {
    return Stream.of(pack, new StandardFunctions())
        .flatMap(each -> each.scalarFunctions().stream())
        .toList();
  }

  Object scalar(String name, Object... arguments) {
    List<Typed> typed = Stream.of(arguments).map(Request::typed).toList();
    ScalarCall call =
        scalars().stream()
            .filter(function -> function.name().equals(name))
            .findFirst()
            .orElseThrow()
            .bind(typed.stream().map(Typed::type).toList());
    Object[] cells = new Object[arguments.length];
    Arrays.setAll(
        cells,
        i ->
            Values.convert(
                typed.get(i).value(), typed.get(i).type(), call.parameterTypes().get(i)));
    if (call.nullOnNullInput() && Arrays.asList(cells).contains(null)) {
      return null;
    }
    Object result = call.body().evaluate(this, cells);
    assertThat(result)
        .as("a cell of " + call.resultType())
        .isEqualTo(Values.convert(result, call.resultType()));
    return result;
  }

  /** Each argument is a table, named t0, t1... by position, a string, null or a variable. */
  TableCall bind(String name, Object... arguments) {
    List<Argument> bound =
        IntStream.range(0, arguments.length)
            .<Argument>mapToObj(
                i ->
                    switch (arguments[i]) {
                      case Table table -> new Argument.CacheTable("t" + i, table.schema());
                      case Argument.Variable variable -> variable;
                      case null -> new Argument.Constant(null);
                      default -> new Argument.Constant(arguments[i].toString());
                    })
            .toList();
    return pack.tableFunctions().stream()
        .filter(function -> function.name().equals(name))
        .findFirst()
        .orElseThrow()
        .bind(bound);
  }

  Table run(TableCall call, Object... arguments) {
    Table result =
        call.body()
            .run(
                this,
                new Arguments() {
                  @Override
                  public Table table(int position) {
                    return (Table) arguments[position];
                  }

                  @Override
                  public String text(int position) {
                    return arguments[position] instanceof Argument.Variable variable
                        ? variables.getOrDefault(variable.name(), variable.fallback())
                        : Objects.toString(arguments[position], null);
                  }
                });
    if (call.output() instanceof TableCall.Columns columns) {
      assertThat(result.schema()).isEqualTo(columns.schema());
    }
    return result;
  }

  Table call(String name, Object... arguments) {
    return run(bind(name, arguments), arguments);
  }

  @Override
  public String variable(String name) {
    return variables.get(name);
  }

  @Override
  public Map<String, String> variables() {
    return new LinkedHashMap<>(variables);
  }

  @Override
  public void setMetricTag(String name, String value) {
    throw new AssertionError("no built-in function sets metric tags");
  }

  @Override
  public void cancel() {
    throw new AssertionError("no built-in function cancels its request");
  }

  @Override
  public void setVariable(String name, String value) {
    variables.compute(name, (_, _) -> value);
  }

  @Override
  public Map<String, String> metricTags() {
    return metricTags;
  }

  @Override
  public Meters meters() {
    return this;
  }

  @Override
  public long statementTime() {
    return 1_700_000_000_999L;
  }

  @Override
  public void checkCancelled() {
    if (cancelled) {
      throw new SqlRecException(ErrorCode.CANCELLED, "cancelled");
    }
  }

  @Override
  public Summary summary(String name, Map<String, String> tags) {
    return amount -> recorded.put(name + new java.util.TreeMap<>(tags), amount);
  }

  @Override
  public Counter counter(String name, Map<String, String> tags) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Timer timer(String name, Map<String, String> tags) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Runnable gauge(
      String name, Map<String, String> tags, java.util.function.DoubleSupplier value) {
    throw new UnsupportedOperationException();
  }

  @Override
  public String scrape() {
    throw new UnsupportedOperationException();
  }
}
