package sqlrec.testkit.server;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Hadoop's {@code MiniDFSCluster} with one data node, run from the jars in {@code HDFS_LIBS}. */
public final class HdfsCluster {
  private HdfsCluster() {}

  public static TestServer start() {
    return TestServer.start(
        (_, port) ->
            List.of(
                java(
                    "org.apache.hadoop.test.MiniDFSClusterManager",
                    "-format",
                    "-nnport",
                    "" + port)),
        "Started MiniDFSCluster");
  }

  /** Copies a local file or folder in, with Hadoop's own command. */
  public static void put(TestServer cluster, Path local, String path)
      throws IOException, InterruptedException {
    String target = "hdfs://" + cluster.address() + path;
    // The command insists on this file in its class path.
    Path settings = Files.createTempDirectory(local.getParent(), "hadoop");
    Files.writeString(settings.resolve("core-site.xml"), "<configuration/>");
    Process shell =
        new ProcessBuilder(java("org.apache.hadoop.fs.FsShell", "-put", local.toString(), target))
            .directory(settings.toFile())
            .redirectErrorStream(true)
            .start();
    String output = String.join("\n", shell.inputReader().readAllLines());
    if (shell.waitFor() != 0) {
      throw new IOException("cannot put " + local + " at " + target + ":\n" + output);
    }
  }

  private static List<String> java(String... arguments) {
    String libs =
        requireNonNull(System.getenv("HDFS_LIBS"), "run bin/test --all, which sets HDFS_LIBS");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = libs + "/*" + File.pathSeparator + ".";
    List<String> command =
        new ArrayList<>(List.of(java, "-Xmx512m", "-XX:TieredStopAtLevel=1", "-cp", classPath));
    command.addAll(List.of(arguments));
    return command;
  }
}
