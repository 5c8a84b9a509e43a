import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.table.gateway.SqlGateway;
import org.apache.flink.table.gateway.service.context.DefaultContext;
import org.apache.flink.table.gateway.service.session.SessionManager;

/** Runs a MiniCluster, and a gateway on the given port while there is no file named "stopped". */
public final class FlinkWithGateway {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String ENDPOINT = "sql-gateway.endpoint.hiveserver2.";

  public static void main(String[] arguments) throws Exception {
    Configuration options = new Configuration();
    for (String address :
        List.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host",
            ENDPOINT + "thrift.host")) {
      options.setString(address, LOOPBACK);
    }
    options.setString("rest.bind-port", "0");
    // A busy machine may hold the process up for long.
    options.setString("heartbeat.timeout", "10 min");
    options.setString("pekko.ask.timeout", "10 min");
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(options)
                .setCommonBindAddress(LOOPBACK)
                .setNumSlotsPerTaskManager(4)
                .build());
    cluster.start();

    options.setString("execution.target", "remote");
    options.setString("execution.attached", "true");
    options.setString("parallelism.default", "1");
    options.setString("rest.port", "" + cluster.getRestAddress().get().getPort());
    options.setString("sql-gateway.endpoint.type", "hiveserver2");
    options.setString(ENDPOINT + "thrift.port", arguments[0]);
    options.setString(ENDPOINT + "catalog.hive-conf-dir", Path.of("").toAbsolutePath().toString());
    // So few that sessions which a client fails to close soon show.
    options.setString("sql-gateway.session.max-num", "4");
    while (true) {
      SqlGateway gateway =
          new SqlGateway(options, SessionManager.create(new DefaultContext(options, List.of())));
      gateway.start();
      System.out.println("The gateway has started");
      awaitStopped(true);
      gateway.stop();
      awaitStopped(false);
    }
  }

  private static void awaitStopped(boolean wanted) throws InterruptedException {
    while (Files.exists(Path.of("stopped")) != wanted) {
      Thread.sleep(50);
    }
  }
}
