package sqlrec.testkit.server;

import static sqlrec.testkit.server.TestServer.LOOPBACK;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An empty Redis Cluster of local processes, whose three masters have a third of the slots each.
 */
public final class RedisCluster implements AutoCloseable {
  private static final int MASTERS = 3;
  private static final int SLOTS = 16_384;

  private final @Nullable Certificate certificate;
  private final List<RedisProcess> nodes = new ArrayList<>();

  /** Returns once every node serves. */
  public RedisCluster(@Nullable Certificate certificate) throws IOException {
    this.certificate = certificate;
    try {
      for (int i = 0; i < MASTERS; i++) {
        RedisProcess node = startNode("CLUSTER SET-CONFIG-EPOCH " + (i + 1));
        node.call(
            "CLUSTER ADDSLOTSRANGE " + i * SLOTS / MASTERS + " " + ((i + 1) * SLOTS / MASTERS - 1));
      }
      nodes.forEach(node -> node.await("cluster_state:ok", "CLUSTER INFO"));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** The first masters in the order of their slots, and then any replicas. */
  public List<RedisProcess> nodes() {
    return List.copyOf(nodes);
  }

  /** With the password, and the first masters as its hosts. */
  public String url() {
    return nodes.stream()
        .limit(MASTERS)
        .map(RedisProcess::address)
        .collect(
            Collectors.joining(
                ",",
                (certificate == null ? "redis://" : "rediss://") + Servers.PASSWORD + "@",
                ""));
  }

  /** Returns once it has caught up, and every node knows it as a replica. */
  public RedisProcess startReplicaOf(RedisProcess master) throws IOException {
    RedisProcess replica = startNode("PING");
    String id = master.call("CLUSTER MYID");
    replica.await("OK", "CLUSTER REPLICATE " + id);
    replica.await("master_link_status:up", "INFO replication");
    // Until it has heard of every slot, it would refuse all commands once promoted.
    replica.await("cluster_state:ok", "CLUSTER INFO");
    nodes.forEach(node -> node.await("slave " + id, "CLUSTER NODES"));
    return replica;
  }

  @Override
  public void close() {
    nodes.reversed().forEach(RedisProcess::close);
  }

  private RedisProcess startNode(String beforeMeeting) throws IOException {
    int bus = TestServer.freePort();
    RedisProcess node =
        RedisProcess.start(
            certificate,
            "cluster-enabled yes",
            "cluster-port " + bus,
            "cluster-announce-ip " + LOOPBACK,
            "cluster-allow-replica-migration no");
    List<RedisProcess> others = nodes();
    nodes.add(node);
    node.call(beforeMeeting);
    others.forEach(
        other -> other.call("CLUSTER MEET %s %d %d".formatted(LOOPBACK, node.port(), bus)));
    return node;
  }
}
