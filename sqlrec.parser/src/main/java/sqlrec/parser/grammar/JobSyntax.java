package sqlrec.parser.grammar;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.parser.grammar.Lexeme.Kind;
import sqlrec.parser.statement.JobStatement;
import sqlrec.parser.statement.Name;
import sqlrec.parser.statement.Statement;
import sqlrec.parser.statement.TableName;

/**
 * Parses each {@link JobStatement}. They begin as statements of Flink's do, and their scripts put
 * strings in double quotes, so they are told by their words before either grammar is asked.
 */
public final class JobSyntax {
  private static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH", "VALUES", "TABLE", "(");

  private final SqlText source;
  private final List<Lexeme> lexemes;
  private int next;

  private JobSyntax(SqlText source, List<Lexeme> lexemes) {
    this.source = source;
    this.lexemes = lexemes;
  }

  /** Null for any other statement. Throws if it is one of these, and malformed. */
  public static @Nullable JobStatement parse(SqlText source, List<Lexeme> lexemes) {
    JobSyntax syntax = new JobSyntax(source, lexemes);
    try {
      JobStatement statement = syntax.statement();
      if (statement != null && syntax.peek().kind() != Kind.END) {
        throw syntax.expected("the end of the statement");
      }
      return statement;
    } catch (SqlRecException error) {
      throw LackedSyntax.explain(error, source, lexemes);
    }
  }

  private @Nullable JobStatement statement() {
    if (skip("SET", "@", "@")) {
      return setOption();
    }
    if (skip("LOAD", "DATA")) {
      require("INFILE");
      String path = path();
      require("INTO");
      require("TABLE");
      return new JobStatement.LoadData(source, path, tableName(), options());
    }
    if (skip("ALTER", "TABLE")) {
      return find("ADD", "OFFLINE_PATH") < 0 && find("DROP", "OFFLINE_PATH") < 0
          ? null
          : alterPaths();
    }
    if (skip("STOP", "JOB")) {
      return peek().kind() == Kind.STRING ? null : new JobStatement.StopJob(source, jobId());
    }
    if (skip("SHOW")) {
      return show();
    }
    return QUERY_STARTS.contains(peek().word()) ? export() : null;
  }

  private JobStatement setOption() {
    if (skip("GLOBAL", ".")) {
      throw new SqlRecException(
              ErrorCode.UNSUPPORTED, "@@global is not supported; set the option in each session")
          .at(source.start());
    }
    skip("SESSION", ".");
    Name name = name("a name");
    require("=");
    return new JobStatement.SetOption(source, name, value());
  }

  private JobStatement alterPaths() {
    TableName table = tableName();
    List<JobStatement.PathChange> changes = new ArrayList<>();
    do {
      boolean adds = skip("ADD");
      if (!adds && !skip("DROP")) {
        throw expected("ADD or DROP");
      }
      require("OFFLINE_PATH");
      changes.add(new JobStatement.PathChange(adds, path(), adds ? options() : Map.of()));
    } while (skip(","));
    return new JobStatement.AlterPaths(source, table, List.copyOf(changes));
  }

  private @Nullable JobStatement show() {
    if (skip("JOBS")) {
      boolean hasFrom = skip("FROM");
      if (hasFrom && !skip("ENGINE") && !skip("TASKMANAGER")) {
        throw expected("ENGINE");
      }
      return skip("LIKE")
          ? new JobStatement.ShowJob(source, jobId())
          : new JobStatement.ShowJobs(source, !hasFrom);
    }
    if (skip("JOB")) {
      return new JobStatement.ShowJob(source, jobId());
    }
    if (skip("JOBLOG")) {
      return new JobStatement.ShowJobLog(source, jobId());
    }
    if (skip("OFFLINE")) {
      require("PATHS");
      require("FROM");
      return new JobStatement.ShowPaths(source, tableName());
    }
    return skip("VARIABLES") || skip("SESSION", "VARIABLES")
        ? new JobStatement.ShowOptions(source)
        : null;
  }

  private @Nullable JobStatement export() {
    int into = find("INTO", "OUTFILE");
    if (into < 0) {
      return null;
    }
    SqlText query = lexemes.getFirst().through(lexemes.get(into - 1), source);
    next = into + 2;
    String path = path();
    if (peek().word().equals("FROM")) {
      throw new SqlRecException(ErrorCode.SYNTAX, "INTO OUTFILE goes at the end of the query")
          .at(lexemes.get(into).position(source));
    }
    // The lexemes may be a dialect's translation, so the text is not read again.
    List<Lexeme> ofQuery = new ArrayList<>(lexemes.subList(0, into));
    ofQuery.add(lexemes.get(into).respelled(Kind.END, "", ""));
    return new JobStatement.Export(
        source,
        new Statement.Query(
            query, ((Statement.Query) StatementParser.parse(source, ofQuery)).tree()),
        path,
        options());
  }

  private Map<String, String> options() {
    Map<String, String> options = new LinkedHashMap<>();
    if (skip("OPTIONS")) {
      require("(");
      while (!skip(")")) {
        if (!options.isEmpty() && !skip(",")) {
          throw expected("a comma or )");
        }
        Name name = name("an option");
        require("=");
        if (options.put(name.key(), value()) != null) {
          throw new SqlRecException(
                  ErrorCode.INVALID, "the option " + name.key() + " is given twice")
              .at(name.position());
        }
      }
    }
    return Collections.unmodifiableMap(options);
  }

  private TableName tableName() {
    Name first = name("a table");
    return skip(".") ? new TableName(first, name("a table")) : new TableName(null, first);
  }

  private Name name(String what) {
    Lexeme name = take(what, Kind.WORD, Kind.QUOTED_NAME, Kind.STRING);
    return new Name(name.value(), name.position(source));
  }

  private String path() {
    if (peek().value().isBlank()) {
      throw expected("a path");
    }
    return take("a path in quotes", Kind.STRING, Kind.QUOTED_NAME).value();
  }

  private String value() {
    return (skip("-") ? "-" : "")
        + take("a value", Kind.STRING, Kind.QUOTED_NAME, Kind.WORD, Kind.NUMBER).value();
  }

  private long jobId() {
    if (!peek().value().matches("[0-9]{1,18}")) {
      throw expected("a job's number");
    }
    return Long.parseLong(lexemes.get(next++).value());
  }

  private Lexeme take(String what, Kind... kinds) {
    if (!List.of(kinds).contains(peek().kind())) {
      throw expected(what);
    }
    return lexemes.get(next++);
  }

  private void require(String word) {
    if (!skip(word)) {
      throw expected(word);
    }
  }

  private boolean skip(String... words) {
    boolean found = standAt(next, words);
    next += found ? words.length : 0;
    return found;
  }

  /** The first place where the words stand together, or -1. */
  private int find(String... words) {
    for (int index = next; index < lexemes.size(); index++) {
      if (standAt(index, words)) {
        return index;
      }
    }
    return -1;
  }

  private boolean standAt(int start, String... words) {
    for (int i = 0; i < words.length; i++) {
      if (start + i >= lexemes.size() || !lexemes.get(start + i).word().equals(words[i])) {
        return false;
      }
    }
    return true;
  }

  private Lexeme peek() {
    return lexemes.get(next);
  }

  private SqlRecException expected(String what) {
    return SyntaxErrors.unexpected(source, peek(), what);
  }
}
