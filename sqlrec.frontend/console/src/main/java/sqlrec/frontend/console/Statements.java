package sqlrec.frontend.console;

import static java.util.stream.Collectors.joining;
import static sqlrec.frontend.console.Answers.object;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.engine.Session;
import sqlrec.api.table.Table;
import sqlrec.codec.script.Quotes;

/** Runs what the user has typed, in a session that ends with the request. */
final class Statements {
  private static final int MOST_ROWS = 1000;
  private static final double NANOS_PER_MILLI = 1e6;

  private Statements() {}

  /** The first failure ends the script, since what follows may build on it. */
  static Object script(Visit visit) {
    Body body = new Body(visit.request(), "sql", List.of());
    List<Answers.Members> results = new ArrayList<>();
    AtomicBoolean isAbandoned = new AtomicBoolean();
    try (Session session = visit.openSession(body.variables())) {
      // A cancellation alone would be lost between two statements.
      visit
          .request()
          .onDisconnect()
          .accept(
              () -> {
                isAbandoned.set(true);
                session.cancel();
              });
      List<SqlText> statements = session.split(SqlText.of(body.sql()));
      for (int i = 0; i < statements.size() && !isAbandoned.get(); i++) {
        try {
          results.add(run(session, statements.get(i)));
        } catch (SqlRecException failure) {
          return object("results", results)
              .and(
                  "failure",
                  object("msg", failure.getMessage())
                      .and("line", statements.get(i).line())
                      .and("skipped", statements.size() - i - 1));
        }
      }
      return object("results", results)
          .and(
              "failure",
              session
                  .unfinishedFunction()
                  .map(name -> "the function `" + name + "` has no RETURN, and was not stored")
                  .map(text -> object("msg", text).and("skipped", 0))
                  .orElse(null));
    }
  }

  static Object why(Visit visit, String function) {
    List<ApiRequest.Input> inputs = visit.catalog().function(function).inputs();
    Body body = new Body(visit.request(), "condition", inputs);
    try (Session session = visit.openSession(body.variables())) {
      inputs.forEach(input -> session.cache(input.name(), body.rows(input)));
      // The line break ends any comment in the condition.
      String statement =
          "EXPLAIN WHY %s\nCALL %s(%s)"
              .formatted(
                  body.sql(),
                  Quotes.name(function),
                  inputs.stream().map(input -> Quotes.name(input.name())).collect(joining(", ")));
      return Grid.of(session.execute(SqlText.of(statement)), MOST_ROWS);
    }
  }

  private static Answers.Members run(Session session, SqlText statement) {
    List<String> log = new ArrayList<>();
    long began = System.nanoTime();
    Table table = session.execute(statement, log::add);
    double millis = (System.nanoTime() - began) / NANOS_PER_MILLI;
    return Grid.of(table, MOST_ROWS)
        .and("line", statement.line())
        .and("millis", millis)
        .and("log", log);
  }
}
