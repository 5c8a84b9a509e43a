package sqlrec.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.parser.Parsing.parse;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlrec.api.Position;
import sqlrec.api.SqlText;
import sqlrec.parser.statement.Statement;

class StatementTest {
  /** A record's values, without sources, trees, positions and the names of components. */
  private static String values(Statement statement) {
    return statement
        .toString()
        .replaceAll("(?s)source=SqlText\\[.*?dialect=default](, )?", "")
        .replaceAll("(?s)tree=SyntaxTree\\[.*?, ]", "")
        .replaceAll("Name\\[text=(.*?), position=line \\d+, column \\d+]", "$1")
        .replaceAll("\\b(?!c=)[a-zA-Z]+=", "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
      CACHE TABLE cache AS SELECT 1 # CacheTable[cache, Query[]]
      cache table t as call f() async # CacheTable[t, Call[Named[f], [], null, null, null, 0, true, null]]
      CALL f(t, 'it''s', -3, get) LIKE u # Call[Named[f], [Named[t], Literal[it's], Literal[-3], Named[get]], u, null, null, 0, false, null]
      CALL GET('f')(`get_or_default`('a', 'b')) LIKE FUNCTION 'g' # Call[Variable[f, null], [Variable[a, b]], null, g, null, 0, false, null]
      CALL f(t) ASYNC PARTITION BY t SIZE 3 # Call[Named[f], [Named[t]], null, null, t, 3, true, null]
      CALL f(size) PARTITION BY size SIZE 0 ASYNC # Call[Named[f], [Named[size]], null, null, size, 0, true, null]
      IF TIMEIN (SELECT 5) THEN (RETURN) # If[true, Query[], Return[null, null], null]
      IF (SELECT a) THEN (SET k = f(v)) ELSE (DELETE FROM t) # If[false, Query[], SetVariable[k, f(v)], Write[]]
      ASSERT SELECT TRUE # Assert[Query[]]
      SET 'k' = 'it''s' # SetVariable[k, it's]
      SET a.b-c = from  here: 5% # SetVariable[a.b-c, from  here: 5%]
      SET k = # SetVariable[k, ]
      SET a.b = 'v' # SetVariable[a.b, v]
      SET 'k' = NULL # SetVariable[k, null]
      RESET 'k' # SetVariable[k, null]
      RETURN result # Return[result, null]
      RETURN SELECT 1 # Return[null, Query[]]
      RETURN CALL f() # Return[null, Call[Named[f], [], null, null, null, 0, false, null]]
      INSERT INTO t (user, value) VALUES (1, 2) # Write[]
      UPDATE t SET value = 1 WHERE time = 2 # Write[]
      CREATE OR REPLACE SQL FUNCTION "My F" # CreateSqlFunction[My F, true]
      DEFINE INPUT TABLE t LIKE default.u # DefineInput[t, null, TableName[default, u]]
      DEFINE INPUT TABLE t (date DATE, v ARRAY<FLOAT>, d DECIMAL NOT NULL) # DefineInput[t, (`date` DATE, `v` ARRAY<FLOAT>, `d` DECIMAL(10, 0)), null]
      DEFINE INPUT TABLE t (m MAP<CHAR(2), ROW<a INT>>) # DefineInput[t, (`m` MAP<VARCHAR, ROW<`a` INTEGER>>), null]
      DROP SQL FUNCTION IF EXISTS f # DropSqlFunction[f, true]
      CREATE API api WITH f # CreateApi[api, f, false]
      DROP API a # DropApi[a, false]
      CREATE MODEL IF NOT EXISTS model (a INT) WITH (model = 'x', 'n' = -1.5, a.b = TRUE) # CreateModel[model, (`a` INTEGER), {x, -1.5, a.true}, true]
      TRAIN MODEL m CHECKPOINT 'c' FROM db.t WHERE train > 1 FROM 'b' # TrainModel[m, c, Query[], b, {}]
      EXPORT MODEL m CHECKPOINT = 'it''s' # ExportModel[m, it's, null, {}]
      IMPORT MODEL m CHECKPOINT = 'c' FROM '/a.onnx' # ImportModel[m, c, /a.onnx, {}]
      ALTER MODEL m DROP IF EXISTS CHECKPOINT = 'c' # DropCheckpoint[m, c, true]
      CREATE SERVICE service ON MODEL m # CreateService[service, m, null, {}, false]
      DESC FORMATTED MODEL m CHECKPOINT 'c' # DescribeModel[m, c, true]
      DESCRIBE model # DescribeTable[TableName[null, model]]
      SELECT model, service, import, export FROM checkpoint train # Query[]
      USE DEFAULT # Use[DEFAULT]
      FLUSH; # Flush[]
      SHOW DATABASES # Show[DATABASES, null]
      SHOW TABLES IN default # Show[TABLES, default]
      SHOW FUNCTIONS # Show[FUNCTIONS, null]
      SHOW SQL FUNCTIONS # Show[SQL_FUNCTIONS, null]
      SHOW APIS # Show[APIS, null]
      SHOW CREATE TABLE d.t # ShowCreateTable[TableName[d, t]]
      DESC api # DescribeTable[TableName[null, api]]
      DESCRIBE FORMATTED API a # DescribeApi[a]
      DESCRIBE SQL FUNCTION f # DescribeSqlFunction[f]
      EXPLAIN PLAN FOR SELECT 1 # Explain[Query[]]
      EXPLAIN SQL FUNCTION f # ExplainSqlFunction[f]
      """)
  void eachStatementBecomesItsRecord(String sql, String expected) {
    assertThat(values(parse(sql))).isEqualTo(expected);
  }

  @Test
  void aNestedStatementHasItsOwnPartOfTheFile() {
    SqlText source =
        new SqlText("IF (SELECT a)\n THEN (CACHE TABLE t AS SELECT 1 -- one\n)", "f.sql", 7, 3);
    Statement.If branch = (Statement.If) Parsing.DIALECT.parse(source);
    Statement.CacheTable cache = (Statement.CacheTable) branch.then();

    assertThat(branch.source()).isEqualTo(source);
    assertThat(branch.condition().source()).isEqualTo(new SqlText("SELECT a", "f.sql", 7, 7));
    assertThat(cache.source()).isEqualTo(new SqlText("CACHE TABLE t AS SELECT 1", "f.sql", 8, 8));
    assertThat(cache.table().position()).isEqualTo(new Position("f.sql", 8, 20));
    assertThat(((Statement.Query) cache.value()).tree().source()).isEqualTo(source);
  }
}
