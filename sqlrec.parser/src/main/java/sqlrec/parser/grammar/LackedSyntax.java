package sqlrec.parser.grammar;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;

/**
 * Names what the standard or another SQL has and our grammar lacks. It looks only where the parser
 * has stopped, so it never takes a name for a keyword in a statement that parses.
 */
final class LackedSyntax {
  /**
   * A line has a phrase, its name unless that is its words, and any advice. The first that fits is
   * taken. In a phrase {@code |} parts alternatives, {@code _} is any token, {@code 0} a number,
   * {@code '} a string, and {@code ^} the statement's start. Words before {@code ...} are the
   * statement's first.
   */
  private static final String TABLE =
      """
      GROUPS BETWEEN|UNBOUNDED|CURRENT|0; a GROUPS frame; use RANGE over a DENSE_RANK
      FROM FIRST|LAST OVER|IGNORE|RESPECT; NTH_VALUE with FROM FIRST or FROM LAST; reverse the order
      IGNORE|RESPECT NULLS ); IGNORE or RESPECT NULLS among the arguments; put it before OVER
      WITH TIES; FETCH ... WITH TIES; use QUALIFY RANK() OVER (ORDER BY ...) <= n
      0 PERCENT ROW|ROWS; FETCH ... PERCENT; use QUALIFY with CUME_DIST
      FETCH FIRST|NEXT ROW|ROWS; FETCH without a count; give 1
      ROWS EXAMINED
      UPDATE|DELETE ... ORDER|LIMIT; ORDER BY or LIMIT in UPDATE or DELETE; choose the keys in a subquery
      LIMIT|OFFSET (|'|NULL|-|+; LIMIT or OFFSET of an expression; give a whole number
      LIMIT|OFFSET 0 +|-|*|/|::; LIMIT or OFFSET of an expression; give a whole number
      FETCH FIRST|NEXT (; FETCH of an expression; give a whole number
      FOR UPDATE|SHARE; ; there are no transactions
      FOR KEY SHARE; ; there are no transactions
      FOR NO KEY UPDATE; ; there are no transactions
      FOR READ ONLY; ; there are no transactions
      FOR SYSTEM_TIME|SYSTEM_VERSION ALL|FROM|BETWEEN; a table's history
      VERSION|TIMESTAMP|SYSTEM_VERSION AS OF; a table's history
      FOR SYSTEM_VERSION; a table's history
      UNION|INTERSECT|EXCEPT|ALL|DISTINCT CORRESPONDING; CORRESPONDING; list the columns
      * EXCEPT ( _; * EXCEPT; list the columns
      GROUP BY ALL _; GROUP BY ALL; list the columns
      ORDER BY ALL; ; list the columns
      GROUPING SETS (; GROUPING SETS after a list of columns; leave the list out
      USING <|>; ORDER BY ... USING; use ASC or DESC
      SEARCH DEPTH|BREADTH; WITH RECURSIVE
      ) CYCLE; WITH RECURSIVE
      PROCEDURE ANALYSE
      INTO DUMPFILE
      OUTFILE ' FIELDS|COLUMNS|LINES; FIELDS or LINES after INTO OUTFILE; use OPTIONS
      SELECT|WITH ... INTO; SELECT ... INTO; use CACHE TABLE or INSERT
      SELECT FROM; a SELECT of no columns
      SELECT MAP|REDUCE _ USING; MAP or REDUCE with a script; use a Java function
      FROM|JOIN|UPDATE ONLY; ONLY before a table; tables have no heirs
      FROM|JOIN _ *; * after a table; tables have no heirs
      AS _ ( _ INT|INTEGER|BIGINT|NUMERIC|TEXT|VARCHAR|BOOLEAN|DATE|TIMESTAMP; a list of column definitions; give names alone
      ) AS ( _ INT|INTEGER|BIGINT|NUMERIC|TEXT|VARCHAR|BOOLEAN|DATE|TIMESTAMP; a list of column definitions; give names alone
      FROM|JOIN VALUES; VALUES without parentheses around it
      ROWS FROM (; ROWS FROM; give UNNEST several arrays
      TABLESAMPLE (; TABLESAMPLE; use WHERE RAND() < fraction
      UNIQUEJOIN _ _; UNIQUEJOIN; use FULL JOIN
      USING ( _ ) AS; an alias after USING
      JOIN ( _ ,; a list of tables in parentheses; use CROSS JOIN
      JOIN ( _ _ ,; a list of tables in parentheses; use CROSS JOIN
      = _ . _ ON; a JOIN within another, without parentheses,; add them
      CURRENT_USER ( ); CURRENT_USER
      { OJ|D|T|TS|FN; an escape in braces
      JSON_TABLE ( _ , ' COLUMNS; JSON_TABLE; use JSON_VALUE or JSON_QUERY
      PASSING; XML
      XMLELEMENT|XMLPI ( NAME _; XML
      IS|NOT DOCUMENT|NORMALIZED|NFC|NFD|NFKC|NFKD
      COLLATE; ; text is compared by code point
      SOUNDS LIKE
      LIKE|ILIKE ANY|SOME|ALL; ; use OR or AND
      AT TIME ZONE; ; times are in UTC, and convert_tz moves them
      AT LOCAL; ; times are in UTC
      NEXT VALUE FOR; ; there are no sequences
      SUBSTRING ( _ FOR; SUBSTRING without FROM; add FROM 1
      SIMILAR ' ESCAPE; SUBSTRING with SIMILAR; use regexp_extract
      ARRAY [ [; an ARRAY of bare brackets; write ARRAY before each
      OPERATOR (; OPERATOR(...); write the operator alone
      VARIADIC _; VARIADIC; list the arguments
      : =; a named argument; give the arguments in order
      INSERT ... DEFAULT VALUES; ; columns have no defaults
      INSERT ... ( ) VALUES; INSERT of no columns; columns have no defaults
      INSERT ... OVERRIDING SYSTEM|USER; OVERRIDING; no column is generated
      INSERT ... SET; INSERT ... SET; use VALUES
      INSERT ... BY NAME; ; list the columns
      INSERT ... REPLACE WHERE; ; DELETE first
      IF NOT EXISTS SELECT; INSERT ... IF NOT EXISTS
      INSERT ... INTO _ AS; an alias of the table of an INSERT
      INSERT ... INTO _ FROM; FROM before SELECT
      INSERT ... ON CONFLICT|DUPLICATE; ; INSERT replaces the row with the same key
      INSERT|UPDATE|DELETE ... RETURNING
      UPDATE ... = DEFAULT; DEFAULT as a value; columns have no defaults
      DEFAULT ( _; DEFAULT as a value; columns have no defaults
      UPDATE ... SET|, (; assigning a list of columns; assign each by itself
      UPDATE ... SET|, _ [; assigning an element; assign the whole array
      UPDATE ... FROM|JOIN|INNER|LEFT|RIGHT|CROSS; UPDATE with several tables; use a subquery
      ^ UPDATE _ ,; UPDATE with several tables; use a subquery
      DELETE ... USING; DELETE with several tables; use a subquery
      ^ DELETE _ FROM|,|.; DELETE with several tables; use a subquery
      WHERE CURRENT OF; ; there are no cursors
      WITH ... (|) INSERT|UPDATE|DELETE|MERGE; WITH before or around a write; put WITH in the write's query
      (|) FROM _ SELECT; FROM before SELECT
      ^ MERGE; ; INSERT replaces the row with the same key
      ^ TRUNCATE; ; use DELETE
      ^ BEGIN|START|COMMIT|ROLLBACK|SAVEPOINT|LOCK|UNLOCK; ; there are no transactions
      ^ SET TRANSACTION _; SET TRANSACTION; there are no transactions
      ^ SET TIME ZONE; ; times are in UTC
      ^ SET NAMES _; SET NAMES; all text is Unicode
      ^ SET _ TO; SET ... TO; use SET 'name' = 'value'
      ^ PREPARE|EXECUTE|DEALLOCATE|DECLARE|DO|HANDLER; ; use a SQL function
      ^ COPY; ; use LOAD DATA or INTO OUTFILE
      ^ LOAD DATA LOCAL|INPATH; ; use LOAD DATA INFILE
      ^ EXPORT|IMPORT TABLE|FROM; ; use LOAD DATA or INTO OUTFILE
      ^ VACUUM|OPTIMIZE|REPAIR|MSCK|REFRESH|UNCACHE|LISTEN|NOTIFY
      ^ ADD JAR|JARS|FILE|FILES|ARCHIVE|ARCHIVES; ; install a bundle
      ^ CACHE LAZY; ; use CACHE TABLE
      ^ EXPLAIN VERBOSE|EXTENDED|FORMATTED|FORMAT
      ^ EXPLAIN ( ANALYZE|VERBOSE|COSTS|BUFFERS|FORMAT; EXPLAIN with options
      """;

  private static final Pattern UNEXPLAINED = Pattern.compile("syntax error|Non-query expression");
  private static final Set<String> BEFORE_NAMES =
      Set.of("SELECT", "SET", "WHERE", "AND", "OR", ",", "=");
  private static final List<Construct> CONSTRUCTS = TABLE.lines().map(Construct::of).toList();

  private LackedSyntax() {}

  /** With no {@code verbs}, it may stand in any statement. */
  private record Construct(
      List<String> verbs, List<List<String>> phrase, String name, String advice) {
    static Construct of(String line) {
      List<String> columns = List.of((line + "; ; ").split("; ", -1));
      List<List<String>> words =
          Stream.of(columns.getFirst().split(" ")).map(word -> List.of(word.split("\\|"))).toList();
      boolean hasVerbs = words.contains(List.of("..."));
      return new Construct(
          hasVerbs ? words.getFirst() : List.of(),
          words.subList(hasVerbs ? 2 : 0, words.size()),
          columns.get(1),
          columns.get(2));
    }

    boolean startsAt(List<Lexeme> lexemes, int start) {
      return (verbs.isEmpty() || verbs.contains(shapeOf(lexemes, 0)))
          && IntStream.range(0, phrase.size())
              .allMatch(
                  i ->
                      phrase.get(i).contains("_")
                          || phrase.get(i).contains(shapeOf(lexemes, start + i)));
    }

    String refusal(List<Lexeme> lexemes, int start) {
      String words =
          IntStream.range(Math.max(start, 0), start + phrase.size())
              .mapToObj(index -> shapeOf(lexemes, index))
              .collect(joining(" "));
      return (name.isEmpty() ? words : name)
          + " is not supported"
          + (advice.isEmpty() ? "" : "; " + advice);
    }
  }

  /**
   * The refusal of the construct in which a syntax error lies, or else that error. It stays a
   * syntax error, so that Flink is still asked about what it may know.
   */
  static SqlRecException explain(SqlRecException error, SqlText source, List<Lexeme> lexemes) {
    if (error.code() != ErrorCode.SYNTAX || !UNEXPLAINED.matcher(error.reason()).lookingAt()) {
      return error;
    }
    for (int index = 0; index < lexemes.size(); index++) {
      if (!lexemes.get(index).position(source).equals(error.position())) {
        continue;
      }
      // Where a name is due, a construct's first word is rather a name that needs quotes.
      int latest =
          BEFORE_NAMES.contains(shapeOf(lexemes, index - 1)) && SyntaxErrors.advisesQuotes(error)
              ? index - 1
              : index;
      for (Construct construct : CONSTRUCTS) {
        for (int start = latest; start > index - construct.phrase.size(); start--) {
          if (construct.startsAt(lexemes, start)) {
            return new SqlRecException(ErrorCode.SYNTAX, construct.refusal(lexemes, start))
                .at(lexemes.get(index).position(source));
          }
        }
      }
    }
    return error;
  }

  private static String shapeOf(List<Lexeme> lexemes, int index) {
    if (index < 0) {
      return "^";
    }
    Lexeme lexeme = lexemes.get(Math.min(index, lexemes.size() - 1));
    return switch (lexeme.kind()) {
      case NUMBER -> "0";
      case STRING -> "'";
      case OPERATOR -> lexeme.text();
      default -> lexeme.word();
    };
  }
}
