package sqlrec.frontend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;

/**
 * What an installation gives a vendor's project: the Maven wrapper, and the API and testkit as a
 * Maven repository inside the project, since no public one has them.
 */
record Kit(Path home) {
  private static final List<String> ARTIFACTS = List.of("sqlrec.api", "sqlrec.testkit");
  private static final List<String> READING_AIDS = List.of("-sources.jar", "-javadoc.jar");
  private static final List<String> WRAPPER =
      List.of("mvnw", ".mvn/wrapper/maven-wrapper.properties");

  /** It ends in a checksum, because Maven caches a version for ever. */
  String version() throws IOException {
    StringBuilder checksums = new StringBuilder();
    for (String artifact : ARTIFACTS) {
      checksums.append(sha1(jar(artifact)));
    }
    return Settings.of(Map.of()).get(Settings.VERSION)
        + "-"
        + sha1(checksums.toString().getBytes(UTF_8)).substring(0, 8);
  }

  void copyTo(Path project) throws IOException {
    String version = version();
    for (String artifact : ARTIFACTS) {
      Path folder = project.resolve("kit/sqlrec").resolve(artifact).resolve(version);
      Files.createDirectories(folder);
      String pom =
          """
          <project>
            <modelVersion>4.0.0</modelVersion>
            <groupId>sqlrec</groupId>
            <artifactId>%s</artifactId>
            <version>%s</version>
          </project>
          """
              .formatted(artifact, version);
      publish(folder, artifact + "-" + version + ".pom", pom.getBytes(UTF_8));
      publish(folder, artifact + "-" + version + ".jar", jar(artifact));
      for (String suffix : READING_AIDS) {
        // Only an archive has them.
        Path aid = jars().resolve(artifact + suffix);
        if (Files.exists(aid)) {
          publish(folder, artifact + "-" + version + suffix, Files.readAllBytes(aid));
        }
      }
    }
    Files.createDirectories(project.resolve(".mvn/wrapper"));
    Path wrapper = isInstalled() ? jars() : home;
    for (String file : WRAPPER) {
      // A copy would stay read-only if the installation is.
      Files.write(project.resolve(file), Files.readAllBytes(wrapper.resolve(file)));
    }
    boolean _ = project.resolve("mvnw").toFile().setExecutable(true, false);
  }

  private boolean isInstalled() {
    return Files.isDirectory(home.resolve("kit"));
  }

  private Path jars() {
    return home.resolve(isInstalled() ? "kit" : "distribution/target/kit");
  }

  private byte[] jar(String artifact) throws IOException {
    Path jar = jars().resolve(artifact + ".jar");
    if (!Files.isRegularFile(jar)) {
      throw new SqlRecException(ErrorCode.NOT_FOUND, "this installation lacks " + jar);
    }
    return Files.readAllBytes(jar);
  }

  private static void publish(Path folder, String name, byte[] content) throws IOException {
    Files.write(folder.resolve(name), content);
    Files.writeString(folder.resolve(name + ".sha1"), sha1(content));
  }

  private static String sha1(byte[] content) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(content));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
