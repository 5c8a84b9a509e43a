package sqlrec.parser.grammar;

import java.util.List;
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
  private StatementParser() {}

  /** Throws {@link SqlRecException} with the position and the cause. */
  public static Statement parse(SqlText source, List<Lexeme> lexemes) {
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
            reason.contains("'java.lang.") ? "the number is too large" : reason,
            failure)
        .at(position);
  }

  private static Position lastRead(Grammar grammar, SqlText source) {
    return source.at(Math.max(grammar.token.beginLine, 1), Math.max(grammar.token.beginColumn, 1));
  }
}
