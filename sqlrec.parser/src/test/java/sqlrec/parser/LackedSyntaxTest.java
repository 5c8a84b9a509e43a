package sqlrec.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.parser.Parsing.failure;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlrec.api.SqlText;
import sqlrec.parser.statement.Statement;

class LackedSyntaxTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
      SELECT SUM(a) OVER (ORDER BY a GROUPS 1 PRECEDING) FROM t # a GROUPS frame
      SELECT NTH_VALUE(a, 2) FROM LAST OVER () FROM t # NTH_VALUE with FROM FIRST or FROM LAST
      SELECT LAG(a IGNORE NULLS) OVER () FROM t # IGNORE or RESPECT NULLS among the arguments
      SELECT a FROM t FETCH FIRST 2 ROWS WITH TIES # FETCH ... WITH TIES
      SELECT a FROM t FETCH FIRST 2 PERCENT ROWS ONLY # FETCH ... PERCENT
      SELECT a FROM t FETCH FIRST ROW ONLY # FETCH without a count
      SELECT a FROM t LIMIT 1 + 1 # LIMIT or OFFSET of an expression
      SELECT a FROM t FOR NO KEY UPDATE # FOR NO KEY UPDATE
      SELECT a FROM t UNION CORRESPONDING SELECT a FROM t # CORRESPONDING
      SELECT * EXCEPT (a) FROM t # * EXCEPT
      SELECT a FROM t GROUP BY ALL # GROUP BY ALL
      SELECT a INTO u FROM t # SELECT ... INTO
      SELECT a FROM ONLY t # ONLY before a table
      SELECT a FROM t JOIN u USING (a) AS j # an alias after USING
      SELECT a FROM t JOIN (u, v) ON TRUE # a list of tables in parentheses
      SELECT a FROM (t JOIN u ON TRUE) AS j # an alias of a join in parentheses
      SELECT a FROM (t) # a table alone in parentheses
      SELECT a COLLATE b FROM t # COLLATE
      SELECT a AT TIME ZONE 'UTC' FROM t # AT TIME ZONE
      SELECT NEXT VALUE FOR s # NEXT VALUE FOR
      SELECT a FROM t INTO OUTFILE 'x' FIELDS TERMINATED BY ',' # FIELDS or LINES after INTO OUTFILE
      INSERT INTO t DEFAULT VALUES # DEFAULT VALUES
      INSERT INTO t VALUES (1) RETURNING a # RETURNING
      UPDATE t SET (a, b) = (1, 2) # assigning a list of columns
      UPDATE t SET a = DEFAULT # DEFAULT as a value
      UPDATE t SET a = 1 LIMIT 1 # ORDER BY or LIMIT in UPDATE or DELETE
      DELETE FROM t USING u # DELETE with several tables
      WITH u AS (SELECT 1) DELETE FROM t # WITH before or around a write
      LOAD DATA LOCAL INFILE 'x' INTO TABLE t # LOAD DATA LOCAL
      COMMIT # COMMIT
      SELECT a FROM t * # * after a table
      SELECT a FROM UNNEST(b) AS u (a INT) # a list of column definitions
      """)
  void aConstructThatTheGrammarLacksIsNamed(String sql, String construct) {
    assertThat(failure(sql).reason()).startsWith(construct + " is not supported");
  }

  @Test
  void itsWordsAreStillNames() {
    String sql = "SELECT groups, ties FROM t WHERE groups BETWEEN 1 AND 2 AND sounds LIKE 'a'";

    assertThat(Parsing.DIALECT.parse(SqlText.of(sql))).isInstanceOf(Statement.Query.class);
  }

  @Test
  void aMistakeElsewhereKeepsItsOwnError() {
    assertThat(failure("SELECT a FROM t WHERE groups BETWEEN 1 AND 2 OR").reason())
        .isEqualTo("syntax error: found the end of the statement, expected an expression");
  }
}
