package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.api.function.FunctionPack;
import sqlrec.testkit.server.RedisServer;

/** Every bad change is refused with its cause, and the version that ran goes on serving. */
class BundleRefusalTest extends BundleFixture {
  private static final String GOOD = tagging("Rank", "-good");

  @Override
  Shell configured(Shell plain) {
    return plain.with("BUNDLE_START_SECONDS", "3").with("ENABLE_THRIFT_SERVER", "false");
  }

  @BeforeAll
  void publishAnApi() throws Exception {
    install("ranker.jar", Jar.of(GOOD));
    server.run("CREATE FUNCTION ranked AS 'shop.Rank'");
    publish("front", "ranked('a')");
  }

  @AfterEach
  void theOldVersionStillServes() throws Exception {
    assertThat(value("front")).isEqualTo("a-good");
  }

  @Test
  void aTruncatedJar() throws Exception {
    byte[] whole = Jar.of(tagging("Rank", "-new")).bytes();

    assertRefused(Arrays.copyOf(whole, whole.length / 2), "it is not a whole jar");
    assertRefused(new byte[0], "it is not a whole jar");
    whole[whole.length / 3] ^= 1;
    assertRefused(whole, "it is not a whole jar");
  }

  @Test
  void aHalfCopiedJarIsListedAndTakenOnceItIsWhole() throws Exception {
    byte[] whole = Jar.of(tagging("Slow", "!")).bytes();

    Files.write(deployed("slow.jar"), Arrays.copyOf(whole, 200));
    eventually(
        () ->
            assertThat(rowsOf("slow"))
                .singleElement()
                .asString()
                .contains("refused", "still being copied"));

    Files.write(
        deployed("slow.jar"),
        Arrays.copyOfRange(whole, 200, whole.length),
        StandardOpenOption.APPEND);
    eventually(() -> assertThat(statesOf("slow")).containsExactly("active"));
  }

  @Test
  void aClassFileThatIsTooNew() throws Exception {
    Jar jar = Jar.of(GOOD);
    jar.entry("shop/Rank.class")[7] = 44 + 60;

    assertRefused(jar.bytes(), "shop/Rank.class is compiled for Java 60");
  }

  @Test
  void aMissingImport() throws Exception {
    assertRefused(
        Jar.of(GOOD).asBundle("ranker", "2.0.0").header("Import-Package", "org.elsewhere").bytes(),
        "it imports the package org.elsewhere, which no bundle exports");
  }

  @Test
  void aLibraryLeftOutOfAPlainJar() throws Exception {
    Jar jar =
        Jar.of(
            "public class Rank { public String evaluate(String s) { return new Words().evaluate(s); } }",
            tagging("Words", "-new"));

    assertRefused(jar.without("shop/Words.class").bytes(), "it needs the class shop.Words");
  }

  @Test
  void anIncompatibleApiVersion() throws Exception {
    assertRefused(
        Jar.of(GOOD)
            .asBundle("ranker", "2.0.0")
            .header("Import-Package", "sqlrec.api.function;version=\"[2.0,3)\"")
            .bytes(),
        "it imports the package sqlrec.api.function [2.0.0,3.0.0), and this server has version 1.0.0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aComponentThatThrows(boolean isImmediate) throws Exception {
    assertRefused(
        withComponent("throw new IllegalStateException(\"no licence\");", isImmediate),
        "component shop.Pack did not start",
        "no licence");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aComponentThatHangs(boolean isImmediate) throws Exception {
    assertRefused(
        withComponent(
            "new java.util.concurrent.Semaphore(0).acquireUninterruptibly();", isImmediate),
        "it hangs at Pack.java:1",
        "BUNDLE_START_SECONDS");

    install("later.jar", Jar.of(tagging("Later", "" + isImmediate)));
  }

  @Test
  void aFunctionWhoseClassCannotBeInitialised() throws Exception {
    assertRefused(
        Jar.of(GOOD.replace("{ public", "{ static int n = Integer.parseInt(\"x\"); public"))
            .bytes(),
        "NumberFormatException: For input string");
  }

  @Test
  void aChangedSignatureThatBreaksAnApi() throws Exception {
    assertRefused(
        Jar.of(GOOD.replace("String s", "String s, int n")).bytes(),
        "the change would break API `front`",
        "evaluate(String, int) takes 2 argument(s), and got 1");
  }

  @Test
  void aConnectorThatStartsAndCannotRead() throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      server.run(
          """
          CREATE TABLE stock (k INT, PRIMARY KEY (k) NOT ENFORCED) WITH ('connector' = 'redis', 'url' = '%s');
          INSERT INTO stock VALUES (1);
          """
              .formatted(redis.url()));
      Jar broken =
          Jar.builtIn("sqlrec.connector.redis")
              .without("io/lettuce/core/protocol/CommandEncoder.class");

      assertThat(offer(broken.writeTo(file("redis.jar"))))
          .contains("a trial read through it failed", "`stock`");
      assertThat(server.select("SELECT k FROM stock WHERE k = 1")).containsExactly("{\"k\":1}");
    }
  }

  @Test
  void takingAwayWhatAnApiUses() throws Exception {
    assertThat(server.attempt("UNINSTALL BUNDLE ranker"))
        .contains("cannot uninstall `ranker`", "would break API `front`");
    assertThat(server.attempt("DROP FUNCTION ranked")).contains("would break API `front`");
    assertThat(server.attempt("UNINSTALL BUNDLE sqlrec.frontend.rest")).contains("no front end");
    assertThat(server.attempt("UNINSTALL BUNDLE sqlrec.catalog.database"))
        .contains("no installed catalog store");
  }

  @Test
  void takingAwayATablesConnector() throws Exception {
    server.run("CREATE TABLE held (n INT) WITH ('connector' = 'filesystem')");

    assertThat(server.attempt("UNINSTALL BUNDLE sqlrec.connector.fs")).contains("would break");
  }

  @Test
  void aRefusedDeletionIsListedUntilItIsSettledAndABrokenLinkStopsNothing() throws Exception {
    Files.createSymbolicLink(deployed("loop.jar"), Path.of("loop.jar"));
    Jar.of(tagging("Used", "!")).writeTo(deployed("used.jar"));
    eventually(() -> assertThat(statesOf("used")).containsExactly("active"));
    server.run("CREATE FUNCTION used AS 'shop.Used'");
    publish("user_api", "used('a')");

    Files.delete(deployed("used.jar"));
    eventually(() -> assertThat(statesOf("used")).containsExactly("active", "refused"));
    server.run("DROP API user_api;\nUNINSTALL BUNDLE used");

    eventually(() -> assertThat(statesOf("used")).doesNotContain("active", "refused"));
    assertThat(statesOf("loop")).containsExactly("refused");
  }

  @Test
  void replacingTheEngineItself() throws Exception {
    assertThat(offer(Installation.bundle("sqlrec.compiler")))
        .contains("changes only with a restart");
  }

  @Test
  void replacingOrRemovingABundleWithANativeLibrary() throws Exception {
    String name = "sqlrec.lib.onnxruntime";
    String refusal =
        "changes only with a restart: ONNX Runtime's native library cannot be unloaded";

    assertThat(offer(new Jar().asBundle(name, "9.0.0").writeTo(file("onnx.jar"))))
        .contains(refusal);
    assertThat(server.attempt("UNINSTALL BUNDLE " + name)).contains(refusal);
  }

  @Test
  void aNameOrPathThatDoesNotExist() throws Exception {
    assertThat(server.attempt("ROLLBACK BUNDLE rankr"))
        .contains("no bundle `rankr`; did you mean `ranker`?");
    assertThat(server.attempt("ROLLBACK BUNDLE ranker")).contains("has no earlier version");
    assertThat(offer(file("none.jar")))
        .contains("the server has no readable file " + file("none.jar"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"X-Forwarded-For", "Via"})
  void aCallerThatSpeaksForSomebodyElse(String header) throws Exception {
    String statements = "{\"sqls\":[\"UNINSTALL BUNDLE ranker\",\"SHOW BUNDLES\"]}";

    assertThat(server.post("/sql/v1", statements, header, "127.0.0.1").body())
        .contains("needs the role `admin`", "sqlrec.api");
  }

  private static byte[] withComponent(String constructor, boolean isImmediate) throws IOException {
    return Jar.of(
            GOOD,
            "public class Pack implements FunctionPack { public Pack() { " + constructor + " } }")
        .asBundle("ranker", "2.0.0")
        .component("Pack", FunctionPack.class, isImmediate, 0)
        .bytes();
  }

  private void assertRefused(byte[] jar, String... cause) throws Exception {
    assertThat(offer(Files.write(file("ranker.jar"), jar)))
        .contains("cannot install ranker.jar", "keeps serving the API(s) `front`")
        .contains(cause);
  }
}
