package sqlrec.connector.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sqlrec.testkit.server.Servers.PASSWORD;

import io.lettuce.core.cluster.SlotHash;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sqlrec.testkit.Eventually;
import sqlrec.testkit.Rows;
import sqlrec.testkit.server.RedisCluster;
import sqlrec.testkit.server.RedisProcess;

@Tag("heavy")
@Timeout(240)
class RedisClusterTest {
  /** Enough for every node to have some. */
  private static final int USERS = 40;

  private static RedisCluster cluster;

  @BeforeAll
  static void start() throws IOException {
    cluster = new RedisCluster(null);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Nested
  class Json extends RedisSuite {
    Json() {
      super("json");
    }

    @Override
    Map<String, String> place() {
      return placeOf(cluster.url());
    }
  }

  @Nested
  class Lists extends RedisSuite {
    Lists() {
      super("list");
    }

    @Override
    Map<String, String> place() {
      return placeOf(cluster.url());
    }
  }

  @Test
  void oneNodeLeadsToAllAndRowsHaveTheLayoutOfASingleServer() {
    try (Clicks clicks = new Clicks("laid", placeOf(urlOf(cluster.nodes().getFirst())))) {
      clicks.push(USERS, 1);
      ownerOf("default:laid:7").call("LPUSH default:laid:7 {\"uid\":7,\"sku\":2}");

      for (int uid = 0; uid < USERS; uid++) {
        String key = "default:laid:" + uid;
        assertThat(ownerOf(key).call("LINDEX " + key + " -1"))
            .isEqualTo("{\"uid\":" + uid + ",\"sku\":1}");
      }
      assertThat(clicks.skus(USERS).get(7)).containsExactly(2, 1);
      assertThat(clicks.table.millisLeft(Clicks.rows(USERS + 1, 0).column(0)).join())
          .satisfies(left -> assertThat(left[USERS - 1]).isBetween(1L, 2_592_000_000L))
          .endsWith(0);
    }
  }

  @Test
  void readsAndWritesFollowASlotThroughEachStageOfItsMigration() {
    String key = "default:moving:7";
    int slot = SlotHash.getSlot(key);
    RedisProcess source = ownerOf(key);
    RedisProcess target = cluster.nodes().get(cluster.nodes().indexOf(source) == 0 ? 1 : 0);
    try (Clicks clicks = new Clicks("moving", placeOf(cluster.url()));
        Clicks idle = new Clicks("moving", placeOf(cluster.url()))) {
      idle.push(USERS, 1);
      clicks.skus(USERS);
      source.call("CONFIG RESETSTAT");

      target.call("CLUSTER SETSLOT " + slot + " IMPORTING " + source.call("CLUSTER MYID"));
      source.call("CLUSTER SETSLOT " + slot + " MIGRATING " + target.call("CLUSTER MYID"));
      clicks.push(USERS, 2);
      source.call(
          "MIGRATE 127.0.0.1 %d  0 60000 AUTH %s KEYS %s"
              .formatted(
                  target.port(),
                  PASSWORD,
                  source.call("CLUSTER GETKEYSINSLOT " + slot + " 1000").replace('\n', ' ')));
      clicks.push(USERS, 3);
      clicks.table.update(Clicks.rows(USERS, 3), Clicks.rows(USERS, 4)).join();
      assertThat(clicks.skus(USERS)).containsOnly(List.of(4, 2, 1));
      assertThat(Rows.scan(clicks.table)).hasSize(3 * USERS);
      assertThat(source.call("INFO errorstats")).contains("errorstat_ASK");

      for (RedisProcess node : List.of(target, source)) {
        node.call("CLUSTER SETSLOT " + slot + " NODE " + target.call("CLUSTER MYID"));
      }
      idle.push(USERS, 5);
      assertThat(idle.skus(USERS)).containsOnly(List.of(5, 4, 2, 1));
      assertThat(source.call("INFO errorstats")).contains("errorstat_MOVED");
      Eventually.passes(
          () -> {
            source.call("CONFIG RESETSTAT");
            idle.skus(USERS);
            assertThat(source.call("INFO errorstats")).doesNotContain("errorstat_MOVED");
          });
    }
  }

  @Test
  void aPlannedFailoverFailsNoWriteAndADeadMasterIsReplaced() throws IOException {
    try (RedisCluster own = new RedisCluster(null);
        Clicks clicks = new Clicks("t", placeOf(urlOf(own.nodes().getFirst())));
        Clicks idle = new Clicks("t", placeOf(own.url()))) {
      RedisProcess first = own.nodes().getFirst();
      RedisProcess second = own.startReplicaOf(first);
      clicks.push(USERS, 0);

      CompletableFuture<Void> failover =
          CompletableFuture.runAsync(
              () -> failOver(second, "CLUSTER FAILOVER"), Thread::startVirtualThread);
      int pushes = 1;
      while (!failover.isDone()) {
        clicks.push(USERS, pushes++);
      }
      failover.join();
      clicks.push(USERS, pushes);
      List<Object> all =
          IntStream.rangeClosed(0, pushes).<Object>mapToObj(i -> i).toList().reversed();
      assertThat(clicks.skus(USERS)).containsOnly(all);

      first.await("master_link_status:up", "INFO replication");
      own.nodes()
          .forEach(node -> node.await("slave " + second.call("CLUSTER MYID"), "CLUSTER NODES"));
      assertThat(idle.skus(USERS)).containsOnly(all);
      second.close();
      assertThatThrownBy(() -> clicks.skus(USERS))
          .hasMessageContaining("Redis")
          .hasMessageNotContaining(PASSWORD);
      assertThatThrownBy(() -> Rows.scan(clicks.table)).hasMessageContaining(second.address());

      failOver(first, "CLUSTER FAILOVER FORCE");
      String heir = first.call("CLUSTER MYID");
      own.nodes()
          .subList(0, 3)
          .forEach(
              node ->
                  node.await("5460\n127.0.0.1\n" + first.port() + "\n" + heir, "CLUSTER SLOTS"));
      own.nodes().subList(0, 3).forEach(node -> node.await("cluster_state:ok", "CLUSTER INFO"));
      // A table that missed the outage does not fail on the address that it remembers.
      assertThat(idle.skus(USERS)).containsOnly(all);
      assertThat(clicks.skus(USERS)).containsOnly(all);
    }
  }

  @Test
  void aNodeThatLeavesTheClusterLosesItsConnectionAndFailsNoRead() throws IOException {
    try (RedisCluster own = new RedisCluster(null);
        Clicks clicks = new Clicks("t", placeOf(own.url()))) {
      clicks.push(USERS, 1);
      RedisProcess leaving = own.startReplicaOf(own.nodes().getFirst());
      // Each scan asks some of the nodes for the slots.
      Eventually.passes(
          () -> {
            clicks.push(USERS, 2);
            Rows.scan(clicks.table);
            assertThat(leaving.call("CLIENT LIST")).contains("cmd=cluster|slots");
          });
      int rows = Rows.scan(clicks.table).size();

      String id = leaving.call("CLUSTER MYID");
      own.nodes().subList(0, 3).forEach(node -> node.call("CLUSTER FORGET " + id));
      leaving.call("CLUSTER RESET");

      for (int scan = 0; scan < 10; scan++) {
        assertThat(Rows.scan(clicks.table)).hasSize(rows);
      }
      Eventually.passes(
          () -> assertThat(leaving.call("CLIENT LIST")).doesNotContain("cmd=cluster|slots"));
    }
  }

  @Test
  void theWrongModeIsNamed() {
    try (RedisProcess single = RedisProcess.start(null);
        Clicks asCluster = new Clicks("t", placeOf(urlOf(single)));
        Clicks asSingle = new Clicks("t", Map.of("url", urlOf(cluster.nodes().getFirst())))) {
      assertThatThrownBy(() -> asCluster.skus(1)).hasMessageContaining("cluster support disabled");
      assertThatThrownBy(() -> asSingle.skus(USERS))
          .hasMessageContaining("set 'redis-mode' = 'cluster'");
    }
  }

  private static void failOver(RedisProcess replica, String command) {
    replica.call(command);
    replica.await("role:master", "INFO replication");
  }

  private static RedisProcess ownerOf(String key) {
    return cluster.nodes().stream()
        .filter(node -> !node.call("EXISTS " + key).startsWith("MOVED"))
        .findFirst()
        .orElseThrow();
  }

  private static String urlOf(RedisProcess node) {
    return "redis://" + PASSWORD + "@" + node.address();
  }

  private static Map<String, String> placeOf(String url) {
    return Map.of("url", url, "redis-mode", "cluster");
  }
}
