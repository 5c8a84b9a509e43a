package sqlrec.frontend.cli.sql;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Session;
import sqlrec.api.table.Table;

/**
 * Completes keywords, the catalog's names, and the columns of the tables that the text mentions.
 */
record Names(Session session, Supplier<Session> sessions) implements Completer {
  private static final Logger LOG = LoggerFactory.getLogger(Names.class);
  private static final List<String> LISTINGS =
      List.of("SHOW DATABASES", "SHOW FUNCTIONS", "SHOW SQL FUNCTIONS", "SHOW APIS");

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    boolean isLowerCase = line.word().chars().anyMatch(Character::isLowerCase);
    Colours.KEYWORDS.forEach(word -> names.add(isLowerCase ? word.toLowerCase(Locale.ROOT) : word));
    try {
      if (session.unfinishedFunction().isEmpty()) {
        lookUp(session, line.words(), names);
      } else {
        // In this session, SHOW would be taken for a statement of the function.
        try (Session aside = sessions.get()) {
          lookUp(aside, line.words(), names);
        }
      }
    } catch (SqlRecException e) {
      LOG.debug("Completing without the catalog's names", e);
    }
    names.forEach(name -> candidates.add(new Candidate(name)));
  }

  private static void lookUp(Session session, List<String> words, Set<String> names) {
    LISTINGS.forEach(listing -> names.addAll(firstColumn(session, listing)));
    for (String table : firstColumn(session, "SHOW TABLES")) {
      names.add(table);
      if (words.stream().anyMatch(table::equalsIgnoreCase)) {
        names.addAll(firstColumn(session, "DESCRIBE `" + table + "`"));
      }
    }
  }

  private static List<String> firstColumn(Session session, String statement) {
    Table rows = session.execute(SqlText.of(statement));
    return IntStream.range(0, rows.rowCount())
        .mapToObj(row -> String.valueOf(rows.column(0).get(row)))
        .toList();
  }
}
