package sqlrec.benchmarks.shards;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TableBuilder;
import sqlrec.benchmarks.EmbeddedEngine;
import sqlrec.connector.jdbc.JdbcConnector;
import sqlrec.lib.netty.EventLoops;

/**
 * One row by its shard key: through an API, on bare JDBC, and through ShardingSphere-JDBC, whose
 * jars are in the folder that the argument names. They take turns.
 *
 * <p>Bare JDBC has one open connection and one prepared statement for each shard, no pool and no
 * timeout. It and ShardingSphere are timed on a thread that they block. The API is timed on one of
 * the server's event loops, as REST calls it.
 */
public final class PointQuery {
  private static final int ROWS = 100_000;
  private static final int QUERIES_PER_TURN = 100;
  private static final Duration WARM_UP = Duration.ofSeconds(Long.getLong("warmup", 30));
  private static final Duration MEASURED = Duration.ofSeconds(Long.getLong("seconds", 15));
  private static final String SELECT = "SELECT id, score, title FROM items WHERE id = ?";
  private static final Schema IDS = Schema.of(new Field("id", DataType.BIGINT));
  private static final String API =
      """
      CREATE SQL FUNCTION find_%1$s;
      DEFINE INPUT TABLE ids (id BIGINT);
      RETURN SELECT items.* FROM ids JOIN %1$s items ON items.id = ids.id;
      CREATE API %1$s WITH find_%1$s;
      """;

  private PointQuery() {}

  /** Gives the title of an item. */
  @FunctionalInterface
  private interface Finder {
    CompletableFuture<String> find(long id);
  }

  private record Contender(String name, Executor thread, Finder finder) {}

  public static void main(String[] arguments) throws Exception {
    try (Shards shards = new Shards(ROWS, "PRIMARY KEY");
        EventLoops loops = new EventLoops();
        EmbeddedEngine engine =
            new EmbeddedEngine(
                shards.createTable("keyed", true)
                    + shards.createTable("keyless", false)
                    + shards.createTable("pooled", true, "'connection.pool.lanes' = '0'")
                    + API.formatted("keyed")
                    + API.formatted("keyless")
                    + API.formatted("pooled"),
                List.of(new JdbcConnector()));
        ExecutorService blocked = Executors.newSingleThreadExecutor();
        Connection sphere = ShardingSphere.connect(Path.of(arguments[0]), shards)) {
      // The connections end with the server.
      List<PreparedStatement> bare = new ArrayList<>();
      for (int shard = 0; shard < Shards.COUNT; shard++) {
        bare.add(shards.connect(shard).prepareStatement(SELECT));
      }
      PreparedStatement routed = sphere.prepareStatement(SELECT);
      Executor loop = loops.group().next();
      List<Contender> contenders =
          List.of(
              new Contender(
                  "bare JDBC", blocked, id -> title(bare.get((int) (id % Shards.COUNT)), id)),
              new Contender("SQLRec, by primary key", loop, id -> title(engine, "keyed", loop, id)),
              new Contender(
                  "SQLRec, by shard key alone", loop, id -> title(engine, "keyless", loop, id)),
              new Contender("SQLRec, with no lanes", loop, id -> title(engine, "pooled", loop, id)),
              new Contender("ShardingSphere-JDBC", blocked, id -> title(routed, id)));
      var _ = medians(contenders, WARM_UP);
      Map<String, Double> medians = medians(contenders, MEASURED);
      medians.forEach(
          (name, nanos) ->
              System.out.printf(
                  "%-28s median %,6.1f us   %.2f times bare%n",
                  name, nanos / 1e3, nanos / medians.get("bare JDBC")));
    }
  }

  private static Map<String, Double> medians(List<Contender> contenders, Duration length) {
    Random random = new Random(1);
    Map<String, List<Long>> times = new LinkedHashMap<>();
    contenders.forEach(contender -> times.put(contender.name(), new ArrayList<>()));
    List<Contender> order = new ArrayList<>(contenders);
    for (long end = System.nanoTime() + length.toNanos(); System.nanoTime() - end < 0; ) {
      // Where the scheduler has left the threads depends on who came before.
      Collections.shuffle(order, random);
      for (Contender contender : order) {
        List<Long> own = times.get(contender.name());
        CompletableFuture<?> turn = CompletableFuture.allOf();
        for (int i = 0; i < QUERIES_PER_TURN; i++) {
          long id = random.nextInt(ROWS);
          turn = turn.thenComposeAsync(_ -> time(contender, id, own), contender.thread());
        }
        turn.join();
      }
    }
    Map<String, Double> medians = new LinkedHashMap<>();
    times.forEach(
        (name, own) ->
            medians.put(name, (double) own.stream().sorted().toList().get(own.size() / 2)));
    return medians;
  }

  private static CompletableFuture<Void> time(Contender contender, long id, List<Long> times) {
    long start = System.nanoTime();
    return contender
        .finder()
        .find(id)
        .thenAccept(
            title -> {
              times.add(System.nanoTime() - start);
              if (!title.equals("item-" + id)) {
                throw new IllegalStateException(contender.name() + " gives the wrong row");
              }
            });
  }

  private static CompletableFuture<String> title(
      EmbeddedEngine engine, String api, Executor loop, long id) {
    return engine
        .start(api, loop, new TableBuilder(IDS, 1).addRow(id).build())
        .thenApply(result -> String.valueOf(result.table().column(2).get(0)));
  }

  private static CompletableFuture<String> title(PreparedStatement select, long id) {
    try {
      select.setLong(1, id);
      try (ResultSet row = select.executeQuery()) {
        return CompletableFuture.completedFuture(
            row.next() && row.getLong(1) == id && row.getInt(2) >= 0 ? row.getString(3) : "");
      }
    } catch (SQLException e) {
      return CompletableFuture.failedFuture(e);
    }
  }
}
