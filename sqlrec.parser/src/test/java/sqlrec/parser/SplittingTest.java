package sqlrec.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.parser.Parsing.DIALECT;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;

class SplittingTest {
  private static List<String> split(String script) {
    return DIALECT.split(SqlText.of(script)).stream().map(SqlText::text).toList();
  }

  @Test
  void semicolonsInQuotesAndCommentsDoNotSplit() {
    assertThat(split("SELECT ';''', `;`, \";\" /* ; */ -- ;\n, '\\'; FLUSH"))
        .containsExactly("SELECT ';''', `;`, \";\" /* ; */ -- ;\n, '\\'", "FLUSH");
  }

  @Test
  void emptyStatementsAndOuterCommentsAreDropped() {
    assertThat(split(";; -- it's\n FLUSH /* a */; /* b */ ;\n-- end")).containsExactly("FLUSH");
  }

  @Test
  void eachStatementKnowsWhereItStarts() {
    assertThat(DIALECT.split(new SqlText("USE a;\r\n  USE b; USE c", "x.sql", 10, 5)))
        .extracting(text -> text.start().toString())
        .containsExactly("x.sql:10:5", "x.sql:11:3", "x.sql:11:10");
  }

  @Test
  void unclosedTextStaysInTheLastStatement() {
    assertThat(split("FLUSH; SELECT 'a; FLUSH")).containsExactly("FLUSH", "SELECT 'a; FLUSH");
    assertThat(split("FLUSH; /* a; FLUSH")).containsExactly("FLUSH", "/* a; FLUSH");
  }

  @Test
  void randomTextEitherParsesOrFailsWithAPosition() {
    List<String> pieces =
        List.of(
            "'", "`", "\"", "(", ")", "(", ")", ",", ".", ";", "--", "/*", "*/", "\n", "=", "<",
            "1", "1e", "a", "😀", "x'", "SELECT", "FROM", "CAST", "AS", "SET", "CALL", "THEN",
            "date", "ARRAY", "[", "]", "*");
    List<String> starts =
        List.of("SELECT", "IF (SELECT a) THEN (", "RETURN", "DEFINE INPUT TABLE t (a");
    Random random = new Random(1);
    for (int round = 0; round < 1000; round++) {
      StringBuilder script = new StringBuilder(starts.get(random.nextInt(starts.size())));
      random
          .ints(random.nextInt(8), 0, pieces.size())
          .forEach(piece -> script.append(' ').append(pieces.get(piece)));
      SqlText first = DIALECT.split(SqlText.of(script.toString())).getFirst();
      try {
        assertThat(DIALECT.parse(first).source()).isEqualTo(first);
      } catch (SqlRecException e) {
        assertThat(e.position()).as(first.text()).isNotNull();
        assertThat(e.reason())
            .as(first.text())
            .hasSizeLessThan(160)
            .doesNotContain("java.", "internal error");
      }
    }
  }
}
