package sqlrec.sqltest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code SHOW CREATE} and {@code DESCRIBE} print defines the same thing again. */
class RoundTripTest {
  private static final String DEFINITIONS =
      """
      CREATE TABLE `Odd ``Name` (
        `select` BIGINT NOT NULL, `a b` STRING COMMENT 'c', d DECIMAL(10, 2), f FLOAT, 名字 CHAR(3),
        m MAP<STRING, ARRAY<INT>>, r ROW<`x y` INT, `from` STRING>, b BYTES, t TIME, ts TIMESTAMP(3),
        PRIMARY KEY (`select`) NOT ENFORCED
      ) WITH ('connector' = 'filesystem');

      CREATE SQL FUNCTION `table`;
      DEFINE INPUT TABLE t LIKE `odd ``name`;
      SET greeting = hello there;
      /* a; comment */ CACHE TABLE c AS SELECT 'it''s; é' AS s -- another; comment
      ;
      IF (SELECT TRUE) THEN (RETURN c);
      RETURN SELECT `a b` AS s FROM t;

      CREATE API `my api` WITH `table`;
      """;

  private static final List<String> INQUIRIES =
      List.of(
          "SHOW CREATE TABLE `Odd ``Name`",
          "DESCRIBE SQL FUNCTION `table`",
          "DESCRIBE API `my api`");

  @Test
  void printedDefinitionsRunAgainAndPrintTheSame(@TempDir Path first, @TempDir Path second) {
    try (TestEngine original = new TestEngine(first);
        TestEngine copy = new TestEngine(second);
        Client author = original.connect();
        Client reader = copy.connect()) {
      author.runScript(DEFINITIONS);
      for (String inquiry : INQUIRIES) {
        reader.runScript(String.valueOf(author.rows(inquiry).getFirst().getFirst()));
        assertThat(reader.rows(inquiry)).isEqualTo(author.rows(inquiry));
      }
      for (String inquiry : List.of("DESCRIBE `Odd ``Name`", "EXPLAIN SQL FUNCTION `table`")) {
        assertThat(reader.rows(inquiry)).isEqualTo(author.rows(inquiry));
      }
    }
  }
}
