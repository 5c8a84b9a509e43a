package sqlrec.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.parser.Parsing.parse;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.parser.statement.Statement;

class QueryTest {
  private static SqlNode tree(String sql) {
    return ((Statement.Query) parse(sql)).tree().root();
  }

  private static SqlNode expression(String sql) {
    return ((SqlSelect) tree("SELECT " + sql)).getSelectList().get(0);
  }

  private static String printed(SqlNode node) {
    return node.toString().replaceAll("\\s+", " ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "user",
        "value",
        "key",
        "year",
        "timestamp",
        "rank",
        "position",
        "count",
        "score",
        "language",
        "result",
        "method",
        "time",
        "date",
        "variant",
        "range",
        "period",
        "filter",
        "start",
        "partition",
        "precision",
        "member",
        "next",
        "uuid",
        "cache",
        "api",
        "async",
        "assert",
        "flush",
        "timein",
        "formatted",
        "get",
        "if",
        "return",
        "function",
        "show",
        "Größe",
        "이름"
      })
  void anOrdinaryWordIsANameAnywhere(String word) {
    String sql =
        "SELECT #, t.#, (# + 1) AS #, 2 AS x, MAX(#) # FROM t AS u(#) WHERE # < # GROUP BY # ORDER BY # DESC";
    assertThat(printed(tree(sql.replace("#", word))))
        .isEqualTo(printed(tree(sql.replace("#", "`" + word + "`"))));
  }

  @Test
  void userIsQuotedSoThatValidationCannotTakeItForTheFunction() {
    assertThat(((SqlIdentifier) expression("user")).isComponentQuoted(0)).isTrue();
    assertThat(((SqlIdentifier) expression("CURRENT_DATE")).isComponentQuoted(0)).isFalse();
  }

  @Test
  void bothKindsOfQuotesMixAndCaseIsKept() {
    assertThat(((SqlIdentifier) expression("`a``B`.\"c\"\"`D\".eF")).names)
        .containsExactly("a`B", "c\"`D", "eF");
    assertThat(((SqlIdentifier) expression("n".repeat(5000))).getSimple()).hasSize(5000);
  }

  @Test
  void aStringHoldsAnyCharacter() {
    assertThat(((SqlLiteral) expression("'推荐 😀 it''s \\n \\'")).getValueAs(String.class))
        .isEqualTo("推荐 😀 it's \\n \\");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"IF(a, b, c)", "uuid()", "get('k')", "`get`('k')", "get_or_default('k', 'v')"})
  void ourFunctionsAreOrdinaryCalls(String call) {
    assertThat(((SqlCall) expression(call)).getOperator())
        .isInstanceOf(SqlUnresolvedFunction.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
      CAST(a AS STRING) # CAST(`a` AS VARCHAR)
      CAST(a AS FLOAT) # CAST(`a` AS REAL)
      CAST(date AS DATE) # CAST(`date` AS DATE)
      CAST(a AS TIMESTAMP(3)) # CAST(`a` AS TIMESTAMP(3))
      TRY_CAST(a AS ARRAY<ARRAY<BYTES>>) # TRY_CAST(`a` AS VARBINARY ARRAY ARRAY)
      CAST(a AS MAP<STRING, TIME>) # CAST(`a` AS MAP< VARCHAR NULL, TIME NULL >)
      a % 2 != .5 # `a` % 2 <> 0.5
      MAP['a', 1] # MAP['a', 1]
      DATE '2020-01-02' < date # DATE '2020-01-02' < `date`
      EXTRACT(YEAR FROM year) # EXTRACT(YEAR FROM `year`)
      POSITION('a' IN position) # POSITION('a' IN `position`)
      JSON_OBJECT('a' VALUE value) # JSON_OBJECT(KEY 'a' VALUE `value` NULL ON NULL)
      SUM(x) FILTER (WHERE y) OVER () # SUM(`x`) FILTER (WHERE `y`) OVER ()
      """)
  void expressionsBecomeCalcitesOwnNodes(String sql, String expected) {
    assertThat(printed(expression(sql))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "VALUES (1), (2)",
        "SELECT EXISTS (SELECT 1)",
        "WITH a AS (SELECT 1) SELECT * FROM a LIMIT 1 OFFSET 2;",
        "(SELECT 1) UNION ALL (SELECT 2)",
        "SELECT a FROM default.t QUALIFY ROW_NUMBER() OVER (PARTITION BY b ORDER BY c RANGE BETWEEN 1 PRECEDING AND CURRENT ROW) = 1",
        "SELECT GROUPING(a) FROM t GROUP BY GROUPING SETS ((a), ()), ROLLUP (b) FETCH NEXT 2 ROWS ONLY",
        "SELECT /*+ a hint is a comment */ x FROM t CROSS JOIN UNNEST(t.tags) WITH ORDINALITY AS u(x, n)"
      })
  void everydayQueriesParse(String sql) {
    assertThat(parse(sql)).isInstanceOf(Statement.Query.class);
  }
}
