package sqlrec.sqltest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sqlrec.api.engine.DumpFile;
import sqlrec.api.function.DryRunSafe;
import sqlrec.api.table.Table;
import sqlrec.runtime.isolation.Shadows;
import sqlrec.testkit.Eventually;

public class RolloutsTest extends ApiFixture {
  private static final String ROLLOUTS = "SHOW ROLLOUTS";
  private static final String CANARY = "ALTER API feed CANARY next PERCENT %s BY user_id";
  private static final int USERS = 1000;

  /** A Java table function. */
  public static class Relay {
    public Table evaluate(Table rows) {
      return rows;
    }
  }

  /** One that a shadow may call. */
  public static class SafeRelay implements DryRunSafe {
    public Table evaluate(Table rows) {
      if (rows.rowCount() > 0 && !Shadows.areAtWork()) {
        throw new IllegalStateException("this thread is not known as a shadow's");
      }
      return rows;
    }
  }

  @BeforeEach
  void publish() {
    run(tagging("top", "old"), tagging("next", "new"), "CREATE API feed WITH top");
  }

  @Test
  void aCanaryKeepsItsCallersAsItGrowsAndThroughARestart() {
    run(CANARY.formatted(10));
    List<Long> tenth = diverted(user -> call("feed", user, Map.of()));
    run(CANARY.formatted(50));
    List<Long> half = diverted(user -> call("feed", user, Map.of()));

    assertThat(tenth).hasSizeBetween(70, 130);
    assertThat(half).hasSizeBetween(450, 550).containsAll(tenth);
    int canaries = tenth.size() + half.size();
    assertThat(show(ROLLOUTS, "api", "kind", "arm", "function", "percent", "by", "requests"))
        .containsExactly(
            "feed|canary|live|top|50.0|user_id|" + (2 * USERS - canaries),
            "feed|canary|canary|next|50.0|user_id|" + canaries);
    assertThat(show(ROLLOUTS, "p50_ms")).allMatch(millis -> Double.parseDouble(millis) > 0);
    assertThat(call("feed", tenth.getFirst(), Map.of()).version()).isEqualTo("1-canary");
    assertThat(call("feed", null, Map.of())).isEqualTo(new Answer("old", "1"));

    restart(Map.of());
    assertThat(diverted(user -> call("feed", user, Map.of()))).isEqualTo(half);
  }

  @Test
  void aParameterPicksTheSameCallersAsAColumnWithItsValues() {
    run(CANARY.formatted(12.5));
    List<Long> byColumn = diverted(user -> call("feed", user, Map.of()));

    assertThat(message("ALTER API feed CANARY next PERCENT 12.5 BY userid"))
        .contains("12.5% of callers, by the parameter `userid`", "did you mean `user_id`");
    assertThat(diverted(user -> call("feed", 1L, Map.of("userid", "" + user))))
        .isNotEmpty()
        .isEqualTo(byColumn);
  }

  @Test
  void onlyAPromotionMakesAVersion() {
    run(CANARY.formatted(100) + "; ALTER API feed ABORT; ALTER API feed SHADOW next;");
    run(CANARY.formatted(0) + ";", tagging("next", "newer"));
    assertThat(call("feed")).isEqualTo(new Answer("old", "1"));

    assertThat(message("ALTER API feed PROMOTE"))
        .isEqualTo("API `feed` is in version 2: promoted canary `next`");
    restart(Map.of());
    assertThat(call("feed")).isEqualTo(new Answer("newer", "2"));
    assertThat(rows(ROLLOUTS)).isEmpty();
    assertRefused("ALTER API feed PROMOTE", "no rollout to promote");
    assertRefused("ALTER API feed ABORT", "no rollout to abort");

    run(CANARY.formatted(100));
    assertThat(message("ALTER API feed ROLLBACK")).endsWith("its canary `next` has ended");
    assertThat(call("feed")).isEqualTo(new Answer("old", "3"));
  }

  @Test
  void errorsAndEmptyAnswersAreCountedUntilAnArmsLogicChanges() {
    run(
        function(
            "next",
            "ASSERT SELECT user_id > 0 FROM request; RETURN SELECT 'new' AS tag FROM request WHERE user_id > 1"),
        CANARY.formatted(100));
    assertThatThrownBy(() -> call("feed", 0L, Map.of())).hasMessageContaining("assert failed");
    assertThat(call("feed", 1L, Map.of()).tag()).isEmpty();
    assertThat(call("feed", 2L, Map.of()).tag()).isEqualTo("new");
    run(tagging("other", "other"));

    assertThat(show(ROLLOUTS, "requests", "errors", "empty")).containsExactly("0|0|0", "3|1|1");
    assertThat(show(ROLLOUTS, "last_error").getLast()).contains("next:assert:1");
    assertThat(engine.metrics())
        .contains("sqlrec_rollout_errors_total{api=\"feed\",arm=\"canary\",function=\"next\"} 1");
    run(tagging("next", "fixed"));
    assertThat(show(ROLLOUTS, "requests", "p99_ms")).containsExactly("0|null", "0|null");
  }

  @Test
  void aFunctionThatDoesNotFitIsRefusedWithTheDifference() {
    run(
        """
        CREATE SQL FUNCTION odd; DEFINE INPUT TABLE request (user_id STRING, age INT);
        RETURN SELECT 1 AS tag, TRUE AS extra;
        CREATE SQL FUNCTION bare; RETURN;""",
        function("renamed", "RETURN SELECT 'x' AS label"));

    assertRefused(
        "ALTER API feed CANARY odd PERCENT 5 BY user_id",
        "canary `odd` of API `feed`",
        "input `request` has `user_id` as VARCHAR, not BIGINT",
        "input `request` adds `age` INTEGER",
        "the result has `tag` as INTEGER, not VARCHAR",
        "the result adds `extra` BOOLEAN");
    assertRefused(
        "ALTER API feed SHADOW bare", "inputs [], and the API [request]", "it returns no table");
    assertRefused("ALTER API feed SHADOW renamed", "the result lacks `tag` VARCHAR");
    assertRefused("ALTER API feed SHADOW nexd", "did you mean `next`");
    assertRefused("ALTER API feed SHADOW next ON tags", "no column `tags`");
    assertRefused(CANARY.formatted(100.5), "from 0 to 100");
    assertRefused(CANARY.formatted("0.001"), "two decimals");
    assertRefused(CANARY.formatted(-1), "expected a number");
    assertRefused("ALTER API feed CANARY next PERCENT 5", "expected BY");
    assertRefused("ALTER API feed RESTART", "expected CANARY, SHADOW, PROMOTE, ABORT or ROLLBACK");
    assertThat(rows(ROLLOUTS)).isEmpty();
  }

  @Test
  void whatARolloutUsesCannotBeDroppedOrMadeToMisfit() {
    run(
        "CREATE TABLE tags (tag STRING) WITH ('connector' = 'filesystem');",
        function("next", "RETURN SELECT tag FROM tags"),
        "ALTER API feed SHADOW next");

    for (String change :
        List.of(
            "DROP TABLE tags",
            "DROP SQL FUNCTION next",
            function("next", "RETURN SELECT 1 AS tag"),
            function("top", "RETURN SELECT 1 AS tag"))) {
      assertRefused(change, "the change would break shadow `next` of API `feed`");
    }
    run("ALTER API feed ABORT; DROP SQL FUNCTION next; DROP TABLE tags");
  }

  @Test
  void aRolloutThatIsBrokenFromElsewhereIsSuspendedUntilItFitsAgain() {
    run(CANARY.formatted(100));
    storeBehindTheEngine("next", function("next", "RETURN SELECT 1 AS tag"));

    assertThat(call("feed")).isEqualTo(new Answer("old", "1"));
    assertThat(show(ROLLOUTS, "percent", "requests")).containsExactly("100.0|0", "0.0|0");
    assertThat(show(ROLLOUTS, "last_error").getLast()).contains("does not fit");
    assertRefused("ALTER API feed PROMOTE", "cannot promote", "does not fit");
    run(tagging("top", "still old"), tagging("next", "mended"));
    assertThat(call("feed")).isEqualTo(new Answer("mended", "2-canary"));
  }

  @Test
  void aShadowWritesNothingAndIsComparedWithTheLiveAnswer() {
    run(
        "CREATE TABLE seen (who STRING) WITH ('connector' = 'filesystem');",
        function("note", "INSERT INTO seen VALUES ('async'); RETURN"),
        function(
            "top",
            "INSERT INTO seen VALUES ('live'); RETURN SELECT 'old' AS tag, item_id FROM (VALUES 1, 2, 3, 4) AS t (item_id)"),
        function(
            "next",
            """
            INSERT INTO seen VALUES ('shadow'); CALL note(request) ASYNC;
            RETURN SELECT CAST(item_id AS BIGINT) AS item_id, 'new' AS tag FROM (VALUES 4, 3, 2, 9) AS t (item_id)"""),
        "ALTER API feed SHADOW next");

    assertThat(call("feed")).isEqualTo(new Answer("old", "2"));
    Eventually.passes(
        () ->
            assertThat(show(ROLLOUTS, "arm", "percent", "requests", "overlap", "overlap_on"))
                .containsExactly("live|100.0|1|null|null", "shadow|100.0|1|0.75|item_id"));
    assertThat(rows("SELECT who FROM seen")).containsExactly(List.of("live"));

    run("ALTER API feed SHADOW next PERCENT 0 ON tag");
    call("feed");
    assertThat(show(ROLLOUTS, "requests", "shed")).containsExactly("1|null", "0|0");
  }

  @Test
  void aFailingShadowLeavesTheLiveAnswerAlone() {
    run(function("next", "ASSERT SELECT FALSE; RETURN SELECT 'new' AS tag"));
    run("ALTER API feed SHADOW next");

    assertThat(call("feed").tag()).isEqualTo("old");
    Eventually.passes(
        () ->
            assertThat(show(ROLLOUTS, "requests", "errors", "overlap"))
                .containsExactly("1|0|null", "1|1|null"));
  }

  @Test
  void aShadowGetsOnlyItsPartOfTheMemory() {
    restart(Map.of("SERVER_MAX_QUERY_MEMORY_MB", "64"));
    String digits = "(VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13)";
    String wide =
        "CACHE TABLE d AS SELECT * FROM %s AS t (n); CACHE TABLE big AS SELECT a.n + b.n + c.n + e.n + f.n AS n FROM d a, d b, d c, d e, d f; RETURN SELECT CAST(MAX(n) AS STRING) AS tag FROM big"
            .formatted(digits);
    run(function("top", wide), "ALTER API feed SHADOW top");

    assertThat(call("feed").tag()).isEqualTo("65");
    Eventually.passes(
        () -> assertThat(show(ROLLOUTS, "last_error").getLast()).contains("more than 2 MiB"));
  }

  @Test
  void aShadowThatReachesAJavaFunctionThatMayWriteIsRefused() {
    run(
        "CREATE FUNCTION relay AS '" + Relay.class.getName() + "';",
        function("inner_step", "RETURN CALL relay(request)"));

    for (String call :
        List.of(
            "relay(request)",
            "inner_step(request)",
            "GET_OR_DEFAULT('step', 'relay')(request) LIKE request",
            "GET_OR_DEFAULT('step', 'inner_step')(request) LIKE request")) {
      run(function("next", "CACHE TABLE same AS CALL " + call + "; RETURN SELECT 'new' AS tag"));
      assertRefused("ALTER API feed SHADOW next", "cannot call `relay`", "DryRunSafe");
    }
    assertThatThrownBy(() -> engine.apply("ALTER API feed SHADOW next"))
        .hasMessageContaining("cannot call `relay`");
    run(
        function(
            "next",
            "IF TIMEIN (SELECT 9) THEN (CALL relay(request) LIKE request) ELSE (CALL shuffle(request)); RETURN SELECT 'new' AS tag"),
        "ALTER API feed SHADOW next");
    run(
        function("next", "CALL inner_step(request) ASYNC; RETURN SELECT 'new' AS tag"),
        "ALTER API feed SHADOW next");
  }

  @Test
  void aJavaFunctionThatOnlyARequestNamesFailsTheShadowUnlessItIsDeclaredSafe() {
    run(
        "CREATE FUNCTION relay AS '" + Relay.class.getName() + "';",
        "CREATE FUNCTION safe_relay AS '" + SafeRelay.class.getName() + "';",
        function(
            "next",
            "CACHE TABLE same AS CALL GET_OR_DEFAULT('step', 'safe_relay')(request) LIKE request; RETURN SELECT 'new' AS tag"),
        "ALTER API feed SHADOW next");

    assertThat(call("feed").tag()).isEqualTo("old");
    assertThat(call("feed", 1L, Map.of("step", "relay")).tag()).isEqualTo("old");
    Eventually.passes(
        () -> assertThat(show(ROLLOUTS, "requests", "errors")).containsExactly("2|0", "2|1"));
    assertThat(show(ROLLOUTS, "last_error").getLast()).contains("cannot call `relay`");
  }

  @Test
  void aPromotionThatNamesAnotherFunctionIsRefused() {
    run(tagging("other", "other"), CANARY.formatted(0) + "; ALTER API feed SHADOW other");

    assertRefused("ALTER API feed PROMOTE next", "has the shadow `other`, not `next`");
    assertThat(call("feed")).isEqualTo(new Answer("old", "1"));
    run("ALTER API feed PROMOTE `Other`");
    assertThat(call("feed")).isEqualTo(new Answer("other", "2"));
  }

  @Test
  void applyPublishesTheFunctionThatTheFilesNameAndSaysSo() {
    run(CANARY.formatted(0) + "; ALTER API feed PROMOTE");
    assertThat(engine.apply("CREATE API feed WITH next")).isEmpty();

    run("ALTER API feed ROLLBACK");
    assertThat(engine.apply("CREATE API feed WITH next")).hasSize(1);
    assertThat(call("feed")).isEqualTo(new Answer("new", "4"));
  }

  @Test
  void shadowsThatHangAreShedAndHoldUpNoLiveRequest() {
    restart(Map.of("SHADOW_MAX_REQUESTS", "2", "API_MAX_REQUESTS", "1"));
    run(
        "CREATE TABLE slow (score DOUBLE, k INT) WITH ('connector' = 'stalling');",
        function("next", "RETURN SELECT CAST(SUM(k) AS STRING) AS tag FROM slow"),
        "ALTER API feed SHADOW next");

    for (int i = 0; i < 10; i++) {
      assertThat(call("feed").tag()).isEqualTo("old");
    }
    assertThat(show(ROLLOUTS, "requests", "shed")).containsExactly("10|null", "0|8");
    stalling.gate.complete(null);
    Eventually.passes(
        () ->
            assertThat(show(ROLLOUTS, "requests", "overlap")).containsExactly("10|null", "2|0.0"));
  }

  @Test
  void aDumpHasTheRolloutAndApplyBeginsItButNeverEndsIt() {
    run(CANARY.formatted(2.5));
    String dump = engine.dump().stream().map(DumpFile::sql).collect(joining());
    assertThat(engine.apply(dump)).isEmpty();

    run("ALTER API feed ABORT");
    assertThat(engine.apply(dump)).hasSize(1);
    assertThat(engine.apply("CREATE API feed WITH top")).isEmpty();
    assertThat(show(ROLLOUTS, "percent", "by")).containsExactly("97.5|user_id", "2.5|user_id");

    assertThat(engine.apply("CREATE API feed WITH next")).hasSize(1);
    assertThat(rows(ROLLOUTS)).isEmpty();
  }

  @Test
  void theNewWordsAreStillNames() {
    assertThat(
            rows(
                "SELECT canary + shadow + promote + abort + rollouts + versions + percent FROM (VALUES (1, 1, 1, 1, 1, 1, 1)) AS t (canary, shadow, promote, abort, rollouts, versions, percent)"))
        .containsExactly(List.of(7));
    run(
        tagging("percent", "odd"),
        "CREATE API versions WITH top; ALTER API versions SHADOW percent PERCENT 1");
    assertThat(rows("SHOW API VERSIONS versions")).hasSize(1);
  }

  private static List<Long> diverted(LongFunction<Answer> call) {
    return LongStream.range(0, USERS)
        .filter(user -> call.apply(user).tag().equals("new"))
        .boxed()
        .toList();
  }
}
