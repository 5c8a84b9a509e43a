package sqlrec.sqltest;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.api.engine.ApiRequest;

/**
 * A random function, whose store answers in random order, does what its statements do when a
 * session runs them one at a time.
 */
class OverlapPropertyTest {
  private static final List<String> TABLES = List.of("p", "q", "r");
  private static final Map<String, String> VARIABLES = Map.of("log_id", "fixed", "step", "1");
  private static final String DEFINITIONS =
      """
      CREATE TABLE p (k INT, v INT, PRIMARY KEY (k) NOT ENFORCED) WITH ('connector' = 'staged');
      CREATE TABLE q (k INT, v INT, PRIMARY KEY (k) NOT ENFORCED) WITH ('connector' = 'staged');
      CREATE TABLE r (k INT, v INT, PRIMARY KEY (k) NOT ENFORCED) WITH ('connector' = 'staged');

      CREATE SQL FUNCTION read_p;
      DEFINE INPUT TABLE c0 (k INT, v INT);
      RETURN SELECT p.k, p.v FROM c0 JOIN p ON p.k = c0.k LIMIT 6;

      CREATE SQL FUNCTION write_q;
      DEFINE INPUT TABLE c0 (k INT, v INT);
      INSERT INTO q SELECT k, v + 1 FROM c0;
      RETURN c0;

      CREATE SQL FUNCTION write_q_indirectly;
      DEFINE INPUT TABLE c1 (k INT, v INT);
      RETURN CALL write_q(c1);

      CREATE SQL FUNCTION set_step;
      DEFINE INPUT TABLE c0 (k INT, v INT);
      CACHE TABLE seen AS SELECT r.k, r.v FROM c0 JOIN r ON r.k = c0.k LIMIT 6;
      SET 'step' = '7';
      RETURN seen;
      """;

  /** All that a function leaves behind. */
  private record Outcome(
      List<List<@Nullable Object>> rows, Map<String, String> variables, List<Object> tables) {}

  /** Work of the request's loop, or of the store. */
  private record Task(Runnable work, boolean ofStore) {}

  private final BlockingQueue<Task> arrivals = new LinkedBlockingQueue<>();
  private volatile boolean holdsOperations;
  private final StagedStore store =
      new StagedStore(
          work -> {
            if (holdsOperations) {
              arrivals.add(new Task(work, true));
            } else {
              work.run();
            }
          });
  private int mostInFlight;

  @Test
  @Timeout(600)
  void overlappedExecutionEqualsTopToBottom(@TempDir Path folder) throws Exception {
    try (TestEngine engine = new TestEngine(folder, store);
        Client author = engine.connect()) {
      author.runScript(DEFINITIONS);
      for (int seed : Dice.seeds(25).toArray()) {
        Dice dice = new Dice(seed);
        List<String> body = body(dice);
        String result = "SELECT * FROM c0 UNION ALL SELECT * FROM c1 UNION ALL SELECT * FROM c2";
        String script = String.join(";\n", body);
        author.runScript(
            "CREATE OR REPLACE SQL FUNCTION f; %s; RETURN %s; CREATE OR REPLACE API f WITH f"
                .formatted(script, result));
        Outcome expected = topToBottom(engine, body, result);
        for (int attempt = 0; attempt < 8; attempt++) {
          assertThat(overlapped(engine, dice)).as("seed %d:%n%s", seed, script).isEqualTo(expected);
        }
      }
    }
    assertThat(mostInFlight).as("operations in flight together").isGreaterThan(2);
  }

  private Outcome topToBottom(TestEngine engine, List<String> body, String result) {
    reset(false);
    try (Client client = engine.connect(VARIABLES)) {
      body.forEach(client::execute);
      return outcome(client.rows(result), client.session().variables());
    }
  }

  /** The store acts only when the loop is idle, so that as much as possible is in flight. */
  private Outcome overlapped(TestEngine engine, Dice dice) throws Exception {
    reset(true);
    CompletableFuture<ApiRequest.Result> request =
        engine
            .request("f")
            .run(List.of(), VARIABLES, Map.of(), work -> arrivals.add(new Task(work, false)));
    List<Runnable> held = new ArrayList<>();
    while (!request.isDone()) {
      Task task = held.isEmpty() ? arrivals.take() : arrivals.poll();
      if (task == null) {
        mostInFlight = Math.max(mostInFlight, held.size());
        held.remove(dice.oneIn(2) ? held.size() - 1 : dice.below(held.size())).run();
      } else if (task.ofStore()) {
        held.add(task.work());
      } else {
        task.work().run();
      }
    }
    assertThat(held).as("operations left when the function returned").isEmpty();
    return outcome(Client.rowsOf(requireNonNull(request.get().table())), request.get().variables());
  }

  private void reset(boolean holding) {
    holdsOperations = holding;
    for (String table : TABLES) {
      int base = 100 * TABLES.indexOf(table);
      store.set(
          table,
          IntStream.range(0, 3)
              .mapToObj(key -> Arrays.<@Nullable Object>asList(key, base + key))
              .toList());
    }
  }

  private Outcome outcome(List<List<@Nullable Object>> rows, Map<String, String> variables) {
    return new Outcome(rows, variables, TABLES.stream().<Object>map(store::rows).toList());
  }

  private static List<String> body(Dice dice) {
    List<String> body = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      body.add(
          "CACHE TABLE c%d AS SELECT * FROM (VALUES (%1$d, 10), (1, 20)) t(k, v)".formatted(i));
    }
    body.addAll(Dice.times(9, () -> statement(dice)));
    return body;
  }

  private static String statement(Dice dice) {
    String target = "CACHE TABLE " + cache(dice) + " AS ";
    String condition = "SELECT SUM(v) % 2 = 0 FROM " + stored(dice) + " WHERE k = 1";
    return switch (dice.below(12)) {
      case 0, 1, 2, 3 -> target + query(dice);
      case 4, 5, 6 -> write(dice);
      case 7, 8 -> target + call(dice);
      case 9 -> "IF (%s) THEN (%s)".formatted(condition, target + query(dice));
      case 10 -> "IF (%s) THEN (%s) ELSE (%s)".formatted(condition, write(dice), write(dice));
      default ->
          dice.pick(
              "SET 'step' = '" + dice.below(5) + "'",
              "IF (" + condition + ") THEN (SET 'step' = '9')",
              "ASSERT SELECT COUNT(*) >= 0 FROM " + stored(dice) + " WHERE k = 0");
    };
  }

  private static String query(Dice dice) {
    return dice.pick(
            "SELECT s.k, s.v FROM %s c JOIN %s s ON s.k = c.k LIMIT 6",
            "SELECT s.k, s.v + CAST(`get`('step') AS INT) AS v FROM %s c JOIN %s s ON s.k = c.k LIMIT 6",
            "SELECT k, v + COALESCE((SELECT MAX(v) FROM %2$s WHERE k = 1), 0) AS v FROM %1$s",
            "SELECT * FROM %s UNION ALL SELECT * FROM %s LIMIT 6")
        .formatted(cache(dice), stored(dice));
  }

  private static String write(Dice dice) {
    return dice.pick(
        "INSERT INTO %s SELECT k, v + 1 FROM %s".formatted(stored(dice), cache(dice)),
        "INSERT INTO %s %s".formatted(stored(dice), query(dice)),
        "UPDATE %s SET v = v + 3 WHERE k = 1".formatted(stored(dice)),
        "DELETE FROM %s WHERE k = %d".formatted(stored(dice), dice.below(3)));
  }

  private static String call(Dice dice) {
    String callee = dice.pick("read_p", "write_q", "write_q_indirectly", "set_step");
    return (dice.oneIn(4) ? "CALL GET_OR_DEFAULT('unset', '%s')(%s) LIKE c0" : "CALL %s(%s)")
        .formatted(callee, cache(dice));
  }

  private static String cache(Dice dice) {
    return dice.pick("c", "C") + dice.below(3);
  }

  private static String stored(Dice dice) {
    return dice.pick("", "", "`default`.") + dice.pick("p", "P", "q", "Q", "r");
  }
}
