package sqlrec.frontend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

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
    }
    Files.createDirectories(project.resolve(".mvn/wrapper"));
    for (String file : WRAPPER) {
      Files.copy(home.resolve(file), project.resolve(file), COPY_ATTRIBUTES);
    }
  }

  private byte[] jar(String artifact) throws IOException {
    Path jar = home.resolve("distribution/target/kit").resolve(artifact + ".jar");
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
