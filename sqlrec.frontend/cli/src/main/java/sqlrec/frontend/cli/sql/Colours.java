package sqlrec.frontend.cli.sql;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Colours keywords, strings, numbers and comments, in text that may be half typed. */
final class Colours extends DefaultHighlighter {
  static final Set<String> KEYWORDS =
      Set.of(
          """
          ALL AND API APIS ARRAY AS ASC ASSERT ASYNC BETWEEN BIGINT BOOLEAN BUNDLE BUNDLES BY CACHE
          CALL CASE CAST CREATE CROSS DATABASE DATABASES DATE DECIMAL DEFINE DELETE DESC DESCRIBE
          DISTINCT DOUBLE DROP ELSE END ENFORCED EXCEPT EXISTS EXPLAIN FALSE FLOAT FLUSH FROM FULL
          FUNCTION FUNCTIONS GROUP HAVING IF IN INNER INPUT INSERT INSTALL INT INTEGER INTERSECT
          INTO IS JOIN KEY LEFT LIKE LIMIT MAP NOT NULL OFFSET ON OR ORDER OUTER OVER PARTITION
          PRIMARY REPLACE REPLAY RETURN RIGHT ROLLBACK ROW SELECT SET SHOW SIZE SMALLINT SQL STRING
          TABLE TABLES THEN TIME TIMEIN TIMESTAMP TINYINT TRUE UNINSTALL UNION UNNEST UPDATE USE
          USING VALUES VARCHAR WHEN WHERE WITH
          """
              .split("\\s+"));

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<comment>--[^\\n]*|(?s:/\\*.*?(?:\\*/|\\z)))|(?<string>'[^']*'?)|`[^`]*`?|(?<number>\\d[\\d.]*)|(?U:\\w+)");

  @Override
  public AttributedString highlight(LineReader reader, String text) {
    // The editor's own marks what a search has found, and spells out control characters.
    if (reader.getSearchTerm() != null
        || text.chars().anyMatch(c -> c < ' ' && c != '\n' && c != '\t')) {
      return super.highlight(reader, text);
    }
    AttributedStringBuilder line = new AttributedStringBuilder();
    int end = 0;
    for (Matcher token = TOKEN.matcher(text); token.find(); end = token.end()) {
      line.append(text.substring(end, token.start())).styled(styleOf(token), token.group());
    }
    return line.append(text.substring(end)).toAttributedString();
  }

  private static AttributedStyle styleOf(Matcher token) {
    if (token.group("comment") != null) {
      return AttributedStyle.DEFAULT.faint();
    }
    if (token.group("string") != null) {
      return AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN);
    }
    if (token.group("number") != null) {
      return AttributedStyle.DEFAULT.foreground(AttributedStyle.CYAN);
    }
    return KEYWORDS.contains(token.group().toUpperCase(Locale.ROOT))
        ? AttributedStyle.BOLD
        : AttributedStyle.DEFAULT;
  }
}
