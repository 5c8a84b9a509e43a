package sqlrec.parser.grammar;

import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import sqlrec.api.ErrorCode;
import sqlrec.api.Position;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.parser.statement.Statement;

/** Runs the generated parser on one statement. */
public final class StatementParser {
  private static final Map<String, String> REWORDED =
      Map.of(
          "Join expression encountered in illegal context",
          "an alias of a join in parentheses is not supported; use a subquery",
          "Expected query or join",
          "a table alone in parentheses is not supported; leave them out",
          "ORDER BY unexpected",
          "ORDER BY is not supported here; of the aggregates, ARRAY_AGG and LISTAGG take an order");

  private StatementParser() {}

  /** Throws {@link SqlRecException} with the position and the cause. */
  public static Statement parse(SqlText source, List<Lexeme> lexemes) {
    try {
      return read(source, lexemes);
    } catch (SqlRecException error) {
      throw LackedSyntax.explain(error, source, lexemes);
    }
  }

  private static Statement read(SqlText source, List<Lexeme> lexemes) {
    TokenFeed feed = new TokenFeed(source, lexemes);
    Grammar grammar = new Grammar(feed);
    grammar.setConformance(SqlConformanceEnum.LENIENT);
    grammar.setQuotedCasing(Casing.UNCHANGED);
    grammar.setUnquotedCasing(Casing.UNCHANGED);
    grammar.setIdentifierMaxLength(Integer.MAX_VALUE);
    try {
      return grammar.WholeStatement();
    } catch (ParseException e) {
      throw e.currentToken == null ? refused(e, lastRead(grammar, source)) : feed.explain(e);
    } catch (CalciteContextException e) {
      throw refused(e, source.at(Math.max(e.getPosLine(), 1), Math.max(e.getPosColumn(), 1)));
    } catch (SqlRecException e) {
      throw e;
    } catch (RuntimeException e) {
      throw refused(e, lastRead(grammar, source));
    } catch (StackOverflowError e) {
      throw new SqlRecException(ErrorCode.LIMIT, "the statement is nested too deeply")
          .at(source.start());
    }
  }

  /** For what the grammar's actions refuse, such as a malformed literal. */
  private static SqlRecException refused(Exception failure, Position position) {
    String reason = SqlRecException.from(failure).reason();
    return new SqlRecException(
            ErrorCode.SYNTAX,
            reason.contains("'java.lang.")
                ? "the number is too large"
                : REWORDED.getOrDefault(reason, reason),
            failure)
        .at(position);
  }

  private static Position lastRead(Grammar grammar, SqlText source) {
    return source.at(Math.max(grammar.token.beginLine, 1), Math.max(grammar.token.beginColumn, 1));
  }
}
