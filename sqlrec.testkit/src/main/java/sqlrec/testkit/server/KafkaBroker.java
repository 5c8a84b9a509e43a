package sqlrec.testkit.server;

import static java.util.Objects.requireNonNull;
import static sqlrec.testkit.server.Servers.PASSWORD;
import static sqlrec.testkit.server.Servers.USER;
import static sqlrec.testkit.server.TestServer.LOOPBACK;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A Kafka broker that asks for a SCRAM password, run from the jars in {@code KAFKA_LIBS}. */
public final class KafkaBroker {
  private static final String SCRAM = "org.apache.kafka.common.security.scram.ScramLoginModule";

  private KafkaBroker() {}

  public static TestServer start() {
    return TestServer.start(KafkaBroker::commands, "Kafka Server started");
  }

  /** A client's properties. */
  public static Map<String, String> login(String address, String password) {
    return Map.of(
        "bootstrap.servers",
        address,
        "security.protocol",
        "SASL_PLAINTEXT",
        "sasl.mechanism",
        "SCRAM-SHA-256",
        "sasl.jaas.config",
        SCRAM + " required username=\"" + USER + "\" password=\"" + password + "\";");
  }

  private static List<List<String>> commands(Path folder, int port) throws IOException {
    String inner = LOOPBACK + ":" + TestServer.freePort();
    String controller = LOOPBACK + ":" + TestServer.freePort();
    Files.writeString(
        folder.resolve("broker.properties"),
        """
        process.roles=broker,controller
        node.id=1
        log.dirs=data
        listeners=CLIENT://%s:%d,INNER://%s,CONTROLLER://%s
        listener.security.protocol.map=CLIENT:SASL_PLAINTEXT,INNER:PLAINTEXT,CONTROLLER:PLAINTEXT
        inter.broker.listener.name=INNER
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@%4$s
        sasl.enabled.mechanisms=SCRAM-SHA-256
        listener.name.client.scram-sha-256.sasl.jaas.config=%5$s required;
        offsets.topic.replication.factor=1
        """
            .formatted(LOOPBACK, port, inner, controller, SCRAM));
    return List.of(
        java(
            "kafka.tools.StorageTool format -c broker.properties -t AAAAAAAAAAAAAAAAAAAAZA --add-scram SCRAM-SHA-256=[name=%s,password=%s]"
                .formatted(USER, PASSWORD)),
        java("kafka.Kafka broker.properties"));
  }

  private static List<String> java(String arguments) {
    String libs =
        requireNonNull(System.getenv("KAFKA_LIBS"), "run bin/test --all, which sets KAFKA_LIBS");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                libs + "/*"));
    command.addAll(List.of(arguments.split(" ")));
    return command;
  }
}
