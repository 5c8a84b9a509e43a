package sqlrec.testkit.server;

import static java.util.Objects.requireNonNull;
import static sqlrec.testkit.server.TestServer.LOOPBACK;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A Hive Metastore on an in-memory Derby, run from the jars in {@code METASTORE_LIBS}. */
public final class HiveMetastore {
  private static final String HIVE = "org.apache.hadoop.hive.metastore.";

  /** The ready line comes from the handler's logger. */
  private static final String LOGGING =
      """
      appender.out.type = Console
      appender.out.name = out
      rootLogger.level = warn
      rootLogger.appenderRef.out.ref = out
      logger.handler.name = org.apache.hadoop.hive.metastore.HMSHandler
      logger.handler.level = info
      """;

  private HiveMetastore() {}

  public static TestServer start() {
    return TestServer.start(HiveMetastore::commands, "Started the new metaserver");
  }

  /** The value for {@code HIVE_METASTORE_URI} and for {@code hive.metastore.uris}. */
  public static String uri(TestServer metastore) {
    return "thrift://" + metastore.address();
  }

  private static List<List<String>> commands(Path folder, int port) throws IOException {
    String libs =
        requireNonNull(
            System.getenv("METASTORE_LIBS"), "run bin/test --all, which sets METASTORE_LIBS");
    StringBuilder site = new StringBuilder("<configuration>\n");
    Map.of(
            "metastore.thrift.bind.host",
            LOOPBACK,
            "metastore.warehouse.dir",
            folder.resolve("warehouse").toUri().toString(),
            "javax.jdo.option.ConnectionURL",
            "jdbc:derby:memory:metastore;create=true",
            "datanucleus.schema.autoCreateAll",
            "true",
            "metastore.schema.verification",
            "false",
            "metastore.expression.proxy",
            HIVE + "DefaultPartitionExpressionProxy",
            "metastore.task.threads.always",
            HIVE + "events.EventCleanerTask",
            "metastore.server.min.threads",
            "2")
        .forEach(
            (name, value) ->
                site.append(
                    "<property><name>%s</name><value>%s</value></property>%n"
                        .formatted(name, value)));
    Files.writeString(folder.resolve("metastore-site.xml"), site.append("</configuration>"));
    Files.writeString(folder.resolve("logging.properties"), LOGGING);
    return List.of(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx768m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dlog4j.configurationFile=logging.properties",
            "-cp",
            "." + File.pathSeparator + libs + "/*",
            HIVE + "HiveMetaStore",
            "-p",
            Integer.toString(port)));
  }
}
