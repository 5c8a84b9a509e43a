package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.testkit.server.Servers.PASSWORD;
import static sqlrec.testkit.server.Servers.USER;

import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.testkit.server.PostgresDatabase;
import sqlrec.testkit.server.RedisProcess;
import sqlrec.testkit.server.ServerProcess;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** A server under traffic, whose store is frozen, thawed, killed and started again. */
@Tag("heavy")
@Timeout(400)
class StoreFaultsTest {
  private static final String DEGRADED = "sqlrec-degraded";
  private static final String FULL_PAGE = "[{\"id\":1},{\"id\":2}]";
  private static final String SHORT_PAGE = "[{\"id\":1}]";
  private static final String APIS =
      """
      INSERT INTO items VALUES (2);
      CREATE SQL FUNCTION feed;
      DEFINE INPUT TABLE request (id INT);
      CACHE TABLE fixed AS SELECT 1 AS id;
      CACHE TABLE recalled AS SELECT id FROM items WHERE id = 2;
      CACHE TABLE page AS SELECT id FROM fixed UNION ALL SELECT id FROM recalled;
      RETURN page;
      CREATE API feed WITH feed;
      CREATE SQL FUNCTION hasty;
      SET 'API_TIMEOUT' = '500';
      CACHE TABLE found AS SELECT id FROM same_items WHERE id = 2;
      RETURN found;
      CREATE API hasty WITH hasty;
      CREATE SQL FUNCTION click;
      DEFINE INPUT TABLE request (id INT);
      INSERT INTO clicks SELECT 1, id FROM request;
      RETURN;
      CREATE API click WITH click;
      CREATE SQL FUNCTION bystander;
      DEFINE INPUT TABLE request (id INT);
      RETURN request;
      CREATE API bystander WITH bystander""";

  @TempDir Path folder;

  @Test
  void redisFaultsDegradeTheFeedAndNeverRepeatAPush() throws Exception {
    try (RedisProcess redis = RedisProcess.start(null, "appendonly yes", "appendfsync always");
        Server server = start()) {
      server.run(
          """
          CREATE TABLE items (id INT, PRIMARY KEY (id) NOT ENFORCED) WITH (%1$s);
          CREATE TABLE same_items (id INT, PRIMARY KEY (id) NOT ENFORCED) WITH (%1$s);
          CREATE TABLE clicks (visitor INT, id INT, PRIMARY KEY (visitor) NOT ENFORCED)
          WITH (%1$s, 'data-structure' = 'list')"""
              .formatted(
                  "'connector' = 'redis', 'cache-ttl' = '0', 'url' = 'redis://%s@%s'"
                      .formatted(PASSWORD, redis.address())));

      goThroughFaults(
          server,
          redis.process(),
          () ->
              redis
                  .call("LRANGE default:clicks:1 0 -1")
                  .lines()
                  .map(row -> row.replaceAll(".*\"id\":|}", ""))
                  .toList());
    }
  }

  @Test
  void postgresFaultsDegradeTheFeedAndNeverRepeatAnInsert() throws Exception {
    try (TestServer postgres = Servers.localPostgres();
        Server server = start()) {
      PostgresDatabase database = PostgresDatabase.createIn(postgres);
      database.run(
          "CREATE TABLE items (id INT PRIMARY KEY); CREATE TABLE clicks (visitor INT, id INT)");
      server.run(
          """
          CREATE TABLE items (id INT, PRIMARY KEY (id) NOT ENFORCED) WITH (%1$s, 'table-name' = 'items');
          CREATE TABLE same_items (id INT, PRIMARY KEY (id) NOT ENFORCED) WITH (%1$s, 'table-name' = 'items');
          CREATE TABLE clicks (visitor INT, id INT) WITH (%1$s, 'table-name' = 'clicks')"""
              .formatted(
                  "'connector' = 'jdbc', 'cache-ttl' = '0', 'url' = 'jdbc:postgresql://%s/%s', 'username' = '%s', 'password' = '%s'"
                      .formatted(postgres.address(), database.name(), USER, PASSWORD)));

      goThroughFaults(server, postgres.process(), () -> database.run("SELECT id FROM clicks"));
    }
  }

  private Server start() throws Exception {
    return new Server(Shell.in(folder).with("DEPENDENCY_TIMEOUT", "2000"));
  }

  private static void goThroughFaults(
      Server server, ServerProcess store, Supplier<List<String>> storedClicks) throws Exception {
    server.run(APIS);
    try (Traffic feed = new Traffic(server, "feed");
        Traffic clicks = new Traffic(server, "click");
        Traffic bystander = new Traffic(server, "bystander")) {
      awaitService(server, feed, clicks);

      store.freeze();
      HttpResponse<String> late = server.call("hasty", "{}").join();
      assertThat(late.statusCode()).isEqualTo(504);
      assertThat(late.body()).contains("hasty:found");
      awaitOutage(server, feed, clicks, bystander);
      store.thaw();
      awaitService(server, feed, clicks);

      store.kill();
      awaitOutage(server, feed, clicks, bystander);
      store.start();
      awaitService(server, feed, clicks);

      assertThat(bystander.finish()).extracting(HttpResponse::statusCode).containsOnly(200);
      assertThat(feed.finish())
          .allSatisfy(
              answer ->
                  assertThat(answer.body())
                      .contains(
                          answer.headers().firstValue(DEGRADED).isPresent()
                              ? SHORT_PAGE
                              : FULL_PAGE));
      List<HttpResponse<String>> writes = clicks.finish();
      assertThat(storedClicks.get())
          .doesNotHaveDuplicates()
          .containsAll(
              IntStream.range(0, writes.size())
                  .filter(id -> writes.get(id).statusCode() == 200)
                  .mapToObj(Integer::toString)
                  .toList())
          .noneMatch(id -> writes.get(Integer.parseInt(id)).body().contains("it is down"));
    }
  }

  private static void awaitService(Server server, Traffic feed, Traffic clicks) {

    feed.await(answer -> assertThat(answer.body()).contains(FULL_PAGE));
    clicks.await(answer -> assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200));

    BundleFixture.eventually(() -> assertThat(server.metric("sqlrec_dependency_down")).isZero());
  }

  private static void awaitOutage(Server server, Traffic feed, Traffic clicks, Traffic bystander)
      throws Exception {
    String refusals = "sqlrec_dependency_refused_total{dependency=\"items\"";
    double refusedBefore = server.metric(refusals);
    feed.await(
        answer -> assertThat(answer.headers().firstValue(DEGRADED)).contains("feed:recalled"));
    clicks.await(answer -> assertThat(answer.body()).contains("table `clicks`: it is down"));
    bystander.await(answer -> assertThat(answer.statusCode()).isEqualTo(200));
    BundleFixture.eventually(
        () -> assertThat(server.metric(refusals)).isGreaterThan(refusedBefore));
    assertThat(server.metric("sqlrec_dependency_down{dependency=\"items\"")).isOne();
    assertThat(server.metric("sqlrec_cache_table_ignore_exception_total")).isPositive();
    assertThat(server.get("/health").status()).isEqualTo(200);
  }
}
