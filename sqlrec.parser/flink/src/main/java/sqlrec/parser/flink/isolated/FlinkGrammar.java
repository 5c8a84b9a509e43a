package sqlrec.parser.flink.isolated;

import java.io.StringReader;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl.LexicalState;
import org.apache.flink.sql.parser.impl.FlinkSqlParserImpl;
import org.apache.flink.sql.parser.impl.ParseException;
import org.apache.flink.sql.parser.impl.Token;
import org.apache.flink.sql.parser.impl.TokenMgrError;
import org.apache.flink.sql.parser.validate.FlinkSqlConformance;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.parser.ddl.FlinkParser;
import sqlrec.parser.ddl.FlinkText;
import sqlrec.parser.statement.Statement;

/** Runs Flink's generated parser on one statement. */
public final class FlinkGrammar implements FlinkParser {
  @Override
  public Statement parse(FlinkText text) {
    try {
      return new Definitions(text).translate(tree(text));
    } catch (StackOverflowError e) {
      throw new SqlRecException(ErrorCode.LIMIT, "the statement is nested too deeply")
          .at(text.position(1));
    }
  }

  private static SqlNode tree(FlinkText text) {
    FlinkSqlParserImpl parser = new FlinkSqlParserImpl(new StringReader(text.text()));
    parser.switchTo(LexicalState.BTID);
    parser.setConformance(FlinkSqlConformance.DEFAULT);
    parser.setQuotedCasing(Casing.UNCHANGED);
    parser.setUnquotedCasing(Casing.UNCHANGED);
    parser.setIdentifierMaxLength(Integer.MAX_VALUE);
    try {
      return parser.SqlStmtEof();
    } catch (ParseException e) {
      if (e.currentToken == null) {
        throw refused(e, text, parser.token.beginLine);
      }
      throw text.unexpected(lineOf(e.currentToken.next), e.expectedTokenSequences, e.tokenImage);
    } catch (TokenMgrError e) {
      throw text.unexpected(lineAfterLastRead(parser), new int[0][], new String[0]);
    } catch (CalciteContextException e) {
      throw refused(e, text, e.getPosLine());
    } catch (RuntimeException e) {
      throw refused(e, text, parser.token.beginLine);
    }
  }

  private static int lineOf(Token token) {
    return token.kind == FlinkSqlParserImpl.EOF ? Integer.MAX_VALUE : token.beginLine;
  }

  private static int lineAfterLastRead(FlinkSqlParserImpl parser) {
    Token last = parser.token;
    while (last.next != null) {
      last = last.next;
    }
    return last.endLine + 1;
  }

  /** For what the grammar's actions refuse. */
  private static SqlRecException refused(Exception failure, FlinkText text, int line) {
    String reason = SqlRecException.from(failure).reason();
    return new SqlRecException(
            ErrorCode.SYNTAX, reason.contains("'java.lang.") ? "the number is too large" : reason)
        .at(text.position(line));
  }
}
