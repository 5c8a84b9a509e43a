package sqlrec.runtime;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Session;
import sqlrec.api.function.Argument;
import sqlrec.api.function.DryRunSafe;
import sqlrec.api.function.FunctionContext;
import sqlrec.api.function.NamedTable;
import sqlrec.api.function.RequestContext;
import sqlrec.api.function.TableCall;
import sqlrec.api.function.TableFunction;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

public class JavaFunctionTest extends EngineFixture {
  private static final String ITEMS =
      "CACHE TABLE Items AS SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (3, CAST(NULL AS STRING))) AS t (id, tag);";

  public static class Shout {
    public String evaluate(String text) {
      return text == null ? "nothing" : text.toUpperCase(Locale.ROOT);
    }

    public String evaluate(int ignored) {
      return "the overload that is not preferred";
    }
  }

  public static class Scale {
    public static double evaluate(long number, RequestContext context, double factor) {
      return number * factor + Integer.parseInt(Objects.toString(context.variable("shift"), "0"));
    }
  }

  public static class Sorted {
    public List<Long> evaluate(List<Long> numbers) {
      numbers.sort(null);
      return numbers;
    }
  }

  public static class Length {
    public float evaluate(float[] vector) {
      return (float) Math.hypot(vector[0], vector[1]);
    }
  }

  public static class NextDay {
    public LocalDate evaluate(java.sql.Timestamp time) {
      return time.toLocalDateTime().toLocalDate().plusDays(1);
    }
  }

  public static class Kind implements Evaluating<Object> {
    @Override
    public String evaluate(Object value) {
      return value instanceof List<?> ? "list" : value.getClass().getSimpleName();
    }
  }

  public interface Evaluating<T> {
    T evaluate(T value);
  }

  public static class Label {
    private static final Schema LABELS =
        Schema.of(new Field("id", DataType.BIGINT), new Field("label", DataType.VARCHAR));

    public NamedTable evaluate(RequestContext context, NamedTable table, String... words) {
      String label = table.name() + Arrays.toString(words) + context.variable("mood");
      return new NamedTable(
          "labels",
          LABELS,
          table.rows().stream().map(row -> new Object[] {row[0], label}).toList());
    }

    public Table evaluate(Table first, Table second) {
      return Table.concat(first.schema(), List.of(first, second));
    }
  }

  public static class Remember {
    public void evaluate(String name, FunctionContext context, String value) {
      context.setVariable(name, value);
      context.setMetricTag("arm", value);
    }
  }

  public static class GiveUp {
    public Void evaluate(FunctionContext context) {
      context.cancel();
      return null;
    }
  }

  public static class Ambiguous {
    public Table evaluate(Table table) {
      return table;
    }

    public Table evaluate(Table table, String... more) {
      return table.slice(0, more.length);
    }
  }

  public static class Misfit {
    public NamedTable evaluate(String value) {
      return value == null
          ? null
          : new NamedTable(
              "m",
              Schema.of(new Field("n", DataType.INTEGER)),
              List.<Object[]>of(new Object[] {value}));
    }
  }

  public static class Declared implements TableFunction {
    @Override
    public String name() {
      return "any";
    }

    @Override
    public TableCall bind(List<Argument> arguments) {
      return new TableCall(
          new TableCall.Columns(Schema.of(new Field("n", DataType.INTEGER))),
          (_, _) -> {
            throw new AssertionError("it ran");
          });
    }
  }

  public static class Send {
    public void evaluate(Table rows) {
      throw new IllegalStateException("it sent " + rows.rowCount());
    }
  }

  public static class Careful implements DryRunSafe {
    public void evaluate(FunctionContext context) {
      if (!context.isDryRun()) {
        throw new IllegalStateException("it wrote");
      }
      context.setVariable("shift", "7");
    }
  }

  public static class Store {
    public Table evaluate(Table rows) {
      throw new IllegalStateException("it wrote");
    }
  }

  public static class Careless {
    public void evaluate(FunctionContext context, Table rows) {
      throw new IllegalStateException("it wrote " + rows.rowCount() + " for " + context.logId());
    }
  }

  public static class CarefulStore implements DryRunSafe {
    public Table evaluate(FunctionContext context, Table rows) {
      if (!context.isDryRun()) {
        throw new IllegalStateException("it wrote");
      }
      return rows;
    }
  }

  public static class Odd {
    public Thread evaluate() {
      return Thread.currentThread();
    }
  }

  public static class Idle {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
          Shout   # SELECT f(tag) FROM items                                # [A] [B] [nothing]
          Shout   # SELECT id FROM items WHERE f(tag) = f('b')              # [2]
          Shout   # SELECT `default`.F(id) FROM items WHERE id = 1          # [1]
          Scale   # SET shift = 10; SELECT f(id, 0.5) FROM items            # [10.5] [11.0] [11.5]
          Scale   # SELECT f(NULL, 2)                                       # [null]
          Sorted  # CACHE TABLE l AS SELECT ARRAY[CAST(2 AS BIGINT), 1] AS a; SELECT f(a), a FROM l # [[1, 2], [2, 1]]
          Length  # SELECT f(ARRAY[3, 4])                                   # [5.0]
          NextDay # SELECT CAST(f(TIMESTAMP '2024-02-28 23:30:00') AS STRING) # [2024-02-29]
          Kind    # SELECT f(1), f('a'), f(ARRAY[1])                        # [Integer, String, list]
          Label   # SET mood = 'glad'; CACHE TABLE l AS CALL f(items, 'x', GET('unset')); SELECT * FROM l LIMIT 1 # [1, Items[x, null]glad]
          Label   # CACHE TABLE l AS CALL f(items, items); SELECT COUNT(*) FROM l # [6]
          Label   # CREATE SQL FUNCTION g; DEFINE INPUT TABLE t (id INT); CACHE TABLE l AS CALL f(t); RETURN SELECT SUM(id) FROM l; CALL g(items) # [6]
          Remember # CREATE FUNCTION h AS 'sqlrec.runtime.JavaFunctionTest$Label'; CREATE SQL FUNCTION g; CALL f('a', 'b'); CACHE TABLE one AS SELECT 1 AS id; RETURN CALL h(one, GET('a')); CALL g() # [1, one[b]null]
          Misfit  # CALL f('7')                                             # [7]
          Misfit  # CALL f(GET('unset'))                                    # [sql run success without output]
          Declared # CREATE SQL FUNCTION g; CACHE TABLE d AS CALL f(); RETURN SELECT n FROM d # [function compile success]
          """)
  void aClassBecomesAFunction(String name, String script, String rows) {
    assertThat(run(create(name) + ITEMS + script)).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
          Idle      # SELECT 1            # it has no public method named `evaluate`
          Odd       # SELECT 1            # uses java.lang.Thread, which has no SQL type
          Missing   # SELECT 1            # Java function `f`: there is no class
          Scale     # SELECT f(1)         # takes 2 argument(s), and got 1
          Scale     # SET shift = 'x'; SELECT f(1, 1) # f: NumberFormatException: For input string: "x" at JavaFunctionTest.java
          Label     # CALL f('a')         # takes (string)
          Label     # SELECT f('a')       # `f` is a table function
          Ambiguous # CALL f(items)       # more than one method takes (table): [evaluate(Table), evaluate(Table, String...)]
          Misfit    # CALL f('x')         # column `n` in row 1 of its result: cannot convert 'x' to INTEGER
          Misfit    # CACHE TABLE m AS CALL f(GET('unset')) # returned no table
          Misfit    # CREATE SQL FUNCTION g; CACHE TABLE m AS CALL f(GET('n')) # cannot learn the columns of f
          GiveUp    # CREATE SQL FUNCTION g; CALL f(); RETURN SELECT 1; CALL g() # cancelled
          Shout     # CREATE FUNCTION ifnull AS 'a.B' # a built-in function has that name
          Shout     # CREATE FUNCTION F AS 'a.B'   # Java function `f` exists already
          Shout     # CREATE DATABASE d; USE d; SELECT f('a') # no function `f`
          Shout     # DROP FUNCTION f; SELECT f('a') # no function `f`
          """)
  void aMistakeIsNamed(String name, String script, String message) {
    assertThatThrownBy(() -> run(create(name) + ITEMS + script)).hasMessageContaining(message);
  }

  @Test
  void aScalarFunctionLivesAndDiesWithItsDatabase() {
    run("CREATE DATABASE d; USE d;" + create("Shout"));

    assertThat(run("SELECT d.f('a')")).isEqualTo("[A]");
    assertThat(run("USE d; SHOW FUNCTIONS")).contains("[f]");
    assertThatThrownBy(() -> run("DROP DATABASE d")).hasMessageContaining("Java function `d.f`");
    assertThat(run("DROP DATABASE d CASCADE; SHOW FUNCTIONS")).doesNotContain("[d.f]");
  }

  @Test
  void aMetricTagThatAFunctionSetsIsOnTheLaterStatements() {
    run(create("Remember") + "CREATE SQL FUNCTION g; CALL f('a', 'b'); RETURN SELECT 1; CALL g()");

    assertThat(engine.meters().scrape()).containsPattern("arm=\"b\".*g:return");
  }

  @Test
  void aDryRunSkipsAFunctionThatIsCalledOnlyForItsEffect() {
    run(create("Send") + definition("g", "CALL f(keys); RETURN keys"));
    String keys = "CACHE TABLE keys AS SELECT 1 AS k;";

    assertThat(run(keys + "EXPLAIN WHY k = 1 CALL g(keys)")).startsWith("[g:return:2, true");
    assertThatThrownBy(() -> run(keys + "CALL g(keys)")).hasMessageContaining("it sent 1");
  }

  @ParameterizedTest
  @CsvSource({
    "Store, EXPLAIN ANALYZE CALL f(items)",
    "Store, EXPLAIN WHY id = 1 CALL g(items)",
    "Store, CALL f(items) REPLAY",
    "Store, CALL g(items) REPLAY",
    "Store, SET name = 'f'; CALL GET('name')(items) LIKE items REPLAY",
    "Careless, EXPLAIN ANALYZE CALL g(items)",
    "Careless, CALL g(items) REPLAY"
  })
  void noDryRunCallsAFunctionThatMayWrite(String name, String statement) {
    run(create(name));
    run("CREATE SQL FUNCTION g; DEFINE INPUT TABLE t (id INT); CALL f(t) LIKE t; RETURN t");

    assertThatThrownBy(() -> run(ITEMS + statement))
        .hasMessageContaining("a dry run cannot call `f`")
        .hasMessageContaining("DryRunSafe");
  }

  @Test
  void theRunThatLearnsAFunctionsColumnsIsDry() {
    run(create("CarefulStore"));

    assertThat(run(ITEMS + "CACHE TABLE r AS CALL f(items) REPLAY; SELECT SUM(id) FROM r"))
        .isEqualTo("[6]");
  }

  @Test
  void aFunctionThatSetsVariablesTakesPartInADryRunAndCanTell() {
    run(create("Careful") + "CREATE FUNCTION scale AS '" + Scale.class.getName() + "'");
    run("CREATE SQL FUNCTION g; CALL f(); RETURN SELECT scale(1, 1) AS n");

    assertThat(run("EXPLAIN WHY n = 8 CALL g()")).startsWith("[g:return:2, true");
    assertThatThrownBy(() -> run("CALL g()")).hasMessageContaining("it wrote");
  }

  private static String create(String name) {
    return "CREATE FUNCTION f AS '" + JavaFunctionTest.class.getName() + "$" + name + "';";
  }

  /** Gives the rows of the last statement. */
  private String run(String script) {
    try (Session session = engine.openSession(Map.of(), Map.of())) {
      Table rows =
          session.split(SqlText.of(script)).stream().map(session::execute).toList().getLast();
      return IntStream.range(0, rows.rowCount())
          .mapToObj(row -> Arrays.toString(rows.row(row)))
          .collect(joining(" "));
    }
  }
}
