package sqlrec.benchmarks.shards;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TableBuilder;
import sqlrec.benchmarks.EmbeddedEngine;
import sqlrec.connector.jdbc.JdbcConnector;

/**
 * One row by its shard key: through an API, on bare JDBC, and through ShardingSphere-JDBC, whose
 * jars are in the folder that the argument names. They take turns.
 *
 * <p>Bare JDBC has one open connection and one prepared statement for each shard, no pool and no
 * timeout, and blocks its caller. A request's loop may not block, so the same calls are also timed
 * on another thread: no blocking driver can cost the engine less than that.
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
  private interface Contender {
    Object find(long id) throws Exception;
  }

  public static void main(String[] arguments) throws Exception {
    try (Shards shards = new Shards(ROWS, "PRIMARY KEY");
        EmbeddedEngine engine =
            new EmbeddedEngine(
                shards.createTable("keyed", true)
                    + shards.createTable("keyless", false)
                    + API.formatted("keyed")
                    + API.formatted("keyless"),
                List.of(new JdbcConnector()));
        ExecutorService apart = Executors.newSingleThreadExecutor();
        Connection sphere = ShardingSphere.connect(Path.of(arguments[0]), shards)) {
      // The connections end with the server.
      List<PreparedStatement> bare = new ArrayList<>();
      for (int shard = 0; shard < Shards.COUNT; shard++) {
        bare.add(shards.connect(shard).prepareStatement(SELECT));
      }
      PreparedStatement routed = sphere.prepareStatement(SELECT);
      Map<String, Contender> contenders = new LinkedHashMap<>();
      Contender direct = id -> title(bare.get((int) (id % Shards.COUNT)), id);
      contenders.put("bare JDBC", direct);
      contenders.put(
          "bare JDBC on another thread", id -> apart.submit(() -> direct.find(id)).get());
      contenders.put("SQLRec, by primary key", id -> title(engine, "keyed", id));
      contenders.put("SQLRec, by shard key alone", id -> title(engine, "keyless", id));
      contenders.put("ShardingSphere-JDBC", id -> title(routed, id));
      var _ = medians(contenders, WARM_UP);
      Map<String, Double> medians = medians(contenders, MEASURED);
      medians.forEach(
          (name, nanos) ->
              System.out.printf(
                  "%-28s median %,6.1f us   %.2f times bare%n",
                  name, nanos / 1e3, nanos / medians.get("bare JDBC")));
    }
  }

  private static Map<String, Double> medians(Map<String, Contender> contenders, Duration length)
      throws Exception {
    Random random = new Random(1);
    Map<String, List<Long>> times = new LinkedHashMap<>();
    for (long end = System.nanoTime() + length.toNanos(); System.nanoTime() - end < 0; ) {
      for (Map.Entry<String, Contender> contender : contenders.entrySet()) {
        List<Long> own = times.computeIfAbsent(contender.getKey(), _ -> new ArrayList<>());
        for (int i = 0; i < QUERIES_PER_TURN; i++) {
          long id = random.nextInt(ROWS);
          long start = System.nanoTime();
          Object title = contender.getValue().find(id);
          own.add(System.nanoTime() - start);
          if (!title.equals("item-" + id)) {
            throw new IllegalStateException(contender.getKey() + " gives the wrong row");
          }
        }
      }
    }
    Map<String, Double> medians = new LinkedHashMap<>();
    times.forEach(
        (name, own) ->
            medians.put(name, (double) own.stream().sorted().toList().get(own.size() / 2)));
    return medians;
  }

  private static String title(EmbeddedEngine engine, String api, long id)
      throws InterruptedException {
    return String.valueOf(
        engine.call(api, new TableBuilder(IDS, 1).addRow(id).build()).column(2).get(0));
  }

  private static String title(PreparedStatement select, long id) throws SQLException {
    select.setLong(1, id);
    try (ResultSet row = select.executeQuery()) {
      return row.next() && row.getLong(1) == id && row.getInt(2) >= 0 ? row.getString(3) : "";
    }
  }
}
