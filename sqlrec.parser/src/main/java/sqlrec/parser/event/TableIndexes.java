package sqlrec.parser.event;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sqlrec.api.ErrorCode;
import sqlrec.api.Position;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.parser.grammar.Lexeme;
import sqlrec.parser.grammar.Lexer;
import sqlrec.parser.statement.IndexClause;
import sqlrec.parser.statement.Statement;

/** The parts of a {@code CREATE TABLE} that Flink's parser does not know. */
public final class TableIndexes {
  /** They place OpenMLDB's rows, and mean nothing here. */
  private static final List<String> PLACEMENT =
      List.of("partitionnum", "replicanum", "storage_mode", "compress_type");

  private final SqlText source;
  private final List<Lexeme> all;
  private final List<Lexeme> rest = new ArrayList<>();
  private final List<IndexClause> clauses = new ArrayList<>();

  /** The text without its indexes, up to the parenthesis that closes the columns. */
  private final StringBuilder head = new StringBuilder();

  private int copied;

  /** Any other statement is left as it is. */
  public TableIndexes(SqlText source, List<Lexeme> lexemes) {
    this.source = source;
    this.all = lexemes;
    int index = new Words(source, all, 0).are("CREATE", "TABLE") ? readColumns() : 0;
    Words tail = new Words(source, all, index);
    if (index > 0 && tail.skip("OPTIONS")) {
      Map<String, List<String>> _ = tail.options("CREATE TABLE", PLACEMENT);
    }
    rest.addAll(all.subList(tail.index(), all.size()));
  }

  /** A table's statement with these clauses in place of its own indexes. */
  public static String replaced(SqlText statement, List<String> clauses) {
    TableIndexes parts = new TableIndexes(statement, Lexer.statement(statement));
    return parts.head
        + clauses.stream().map(clause -> ",\n  " + clause).collect(joining())
        + statement.text().substring(parts.copied);
  }

  /** What Flink's parser is to read. */
  public List<Lexeme> rest() {
    return rest;
  }

  /** What that parser gave, with the indexes among its options. */
  public Statement addTo(Statement parsed) {
    if (clauses.isEmpty()) {
      return parsed;
    }
    if (!(parsed instanceof Statement.CreateTable create)) {
      throw new SqlRecException(
              ErrorCode.INVALID, "only Flink can hold a table of this form, and Flink has no INDEX")
          .at(clauses.getFirst().position());
    }
    Set<String> taken = new HashSet<>();
    for (IndexClause clause : clauses) {
      if (!clause.name().isEmpty() && !taken.add(clause.name())) {
        throw new SqlRecException(
                ErrorCode.INVALID, "index `" + clause.name() + "` is declared twice")
            .at(clause.position());
      }
    }
    Map<String, String> options = new LinkedHashMap<>(create.options());
    for (IndexClause clause : clauses) {
      String name = clause.name().isEmpty() ? EventIndex.freeName(taken) : clause.name();
      taken.add(name);
      options.putAll(
          clause
              .resolve(name, create.columns(), create.name().table().text())
              .options(create.columns()));
    }
    return new Statement.CreateTable(
        source,
        create.name(),
        create.columns(),
        create.primaryKey(),
        Collections.unmodifiableMap(options),
        create.layout(),
        create.ifNotExists());
  }

  static IndexClause clause(
      String name, List<String> keys, Map<String, List<String>> options, Position position) {
    List<String> time = options.getOrDefault("ts", List.of(""));
    try {
      if (time.size() != 1) {
        throw new SqlRecException(ErrorCode.INVALID, "TS is one column");
      }
      Ttl ttl =
          Ttl.parse(
              String.join(",", options.getOrDefault("ttl", List.of())),
              String.join(",", options.getOrDefault("ttl_type", List.of())));
      return new IndexClause(name, keys, time.getFirst(), ttl, position);
    } catch (SqlRecException refusal) {
      throw refusal.at(position);
    }
  }

  /** Gives the index after the first list in parentheses. */
  private int readColumns() {
    int index = 0;
    for (int depth = 0; index < all.size() - 1; ) {
      Lexeme lexeme = all.get(index);
      if (depth == 1 && lexeme.word().equals(",") && startsIndex(index + 1)) {
        index = cut(index, readIndex(index + 1));
      } else if (depth == 1 && rest.getLast().word().equals("(") && startsIndex(index)) {
        int end = readIndex(index);
        index = cut(index, all.get(end).word().equals(",") ? end + 1 : end);
      } else {
        rest.add(lexeme);
        index++;
        depth += lexeme.word().equals("(") ? 1 : 0;
        if (lexeme.word().equals(")") && --depth == 0) {
          copyThrough(index - 2);
          break;
        }
      }
    }
    return index;
  }

  /** A column may be named {@code index} too. */
  private boolean startsIndex(int index) {
    Words words = new Words(source, all, index);
    return words.are("INDEX", "(")
        || (words.are("INDEX")
            && words.peek(2).word().equals("(")
            && words.peek(4).word().equals("="));
  }

  private int readIndex(int first) {
    Words words = new Words(source, all, first);
    Position position = words.position();
    words.expect("INDEX");
    String name = words.are("(") ? "" : words.name().key();
    Map<String, List<String>> options =
        words.options("INDEX", List.of("key", "ts", "ttl", "ttl_type"));
    clauses.add(clause(name, options.getOrDefault("key", List.of()), options, position));
    return words.index();
  }

  private int cut(int first, int end) {
    copyThrough(first - 1);
    copied = endOf(end - 1);
    return end;
  }

  private void copyThrough(int last) {
    head.append(source.text(), copied, endOf(last));
    copied = endOf(last);
  }

  private int endOf(int index) {
    return all.get(index).offset() + all.get(index).text().length();
  }
}
