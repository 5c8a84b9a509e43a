package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.api.function.FunctionPack;
import sqlrec.testkit.server.RedisServer;

/** Bundles come, change and go, by each of the three ways in. */
class BundleLifeTest extends BundleFixture {
  @Test
  void aJarInTheDeployFolderIsInstalledUpgradedAndUninstalled() throws Exception {
    Jar.of(tagging("Dropped", "-one")).writeTo(deployed("dropped.jar"));
    eventually(() -> assertThat(statesOf("dropped")).contains("active"));
    server.run("CREATE FUNCTION dropped AS 'shop.Dropped'");
    publish("drop_api", "dropped('a')");
    assertThat(value("drop_api")).isEqualTo("a-one");

    FileTime before = Files.getLastModifiedTime(deployed("dropped.jar"));
    Files.setLastModifiedTime(
        Jar.of(tagging("Dropped", "-two")).writeTo(deployed("dropped.jar")), before);
    eventually(() -> assertThat(value("drop_api")).isEqualTo("a-two"));

    server.run("DROP API drop_api");
    Files.delete(deployed("dropped.jar"));
    eventually(() -> assertThat(statesOf("dropped")).isEmpty());
    assertThat(server.attempt("SELECT dropped('a')"))
        .contains("no installed jar has the class shop.Dropped");
  }

  @Test
  void aJarWithAnotherVersionInItsNameTakesOverAndHandsBack() throws Exception {
    Jar.of(tagging("Named", "1.0")).writeTo(deployed("re-rank-1.0.jar"));
    eventually(() -> assertThat(statesOf("re-rank")).contains("active"));
    server.run("CREATE FUNCTION named AS 'shop.Named'");
    publish("named_api", "named('v')");

    Jar.of(tagging("Named", "1.1")).writeTo(deployed("re-rank-1.1.jar"));
    eventually(() -> assertThat(value("named_api")).isEqualTo("v1.1"));
    Files.delete(deployed("re-rank-1.1.jar"));

    eventually(() -> assertThat(value("named_api")).isEqualTo("v1.0"));
    assertThat(server.select("DESCRIBE BUNDLE re-rank"))
        .contains(
            "{\"kind\":\"Java function\",\"name\":\"default.named (shop.Named)\",\"used_by\":\"named_api\"}");
  }

  @Test
  void theInstalledSetAndItsRollbacksSurviveARestart() throws Exception {
    install("kept.jar", Jar.of(tagging("Kept", "-one")));
    server.run("CREATE FUNCTION kept AS 'shop.Kept'");
    publish("kept_api", "kept('a')");
    Jar.of(tagging("Kept", "-two")).writeTo(deployed("kept.jar"));
    eventually(() -> assertThat(value("kept_api")).isEqualTo("a-two"));
    Files.delete(file("kept.jar"));
    server.run("ROLLBACK BUNDLE kept;\nUNINSTALL BUNDLE sqlrec.udf.growthbook");

    server.close();
    Jar.of(tagging("Late", "!")).writeTo(deployed("late.jar"));
    server = new Server(shell);

    assertThat(value("kept_api"))
        .as("the file in the folder does not undo a rollback")
        .isEqualTo("a-one");
    assertThat(statesOf("late")).containsExactly("active");
    assertThat(statesOf("sqlrec.udf.growthbook")).doesNotContain("active");
    server.run("ROLLBACK BUNDLE kept;\nROLLBACK BUNDLE sqlrec.udf.growthbook");
    assertThat(value("kept_api")).isEqualTo("a-two");
    assertThat(statesOf("sqlrec.udf.growthbook")).contains("active");
  }

  @Test
  void twoJarsUseTheirOwnGuavaInOneQuery() throws Exception {
    Path old = Path.of("target/libraries/guava-old.jar");
    Path current = Path.of("target/libraries/guava-current.jar");
    String source =
        "public class %s { public String evaluate(String s) { return com.google.common.base.%s; } }";
    String onlyInOld =
        source.formatted(
            "Old",
            "Objects.toStringHelper(s).add(\"n\", 19).toString().replaceAll(\"[{}]\", \"/\")");
    String onlyInCurrent = source.formatted("Current", "Strings.lenientFormat(\"<%s>\", s)");
    install("old.jar", Jar.of(List.of(old), onlyInOld).unpacking(old));
    install(
        "current.jar",
        Jar.of(List.of(current), onlyInCurrent).with("lib/guava.jar", Files.readAllBytes(current)));

    server.run(
        "CREATE FUNCTION with_old AS 'shop.Old';\nCREATE FUNCTION with_current AS 'shop.Current'");

    assertThat(server.select("SELECT with_current(with_old('a')) AS v"))
        .containsExactly("{\"v\":\"<a/n=19/>\"}");
  }

  @Test
  void aJarWithAJdbcDriverAndAThreadIsUpgradedAndUnloaded() throws Exception {
    String source =
        """
        public class Asks implements AutoCloseable {
          private final Timer timer = new Timer(true);
          public String evaluate() throws Exception {
            return java.sql.DriverManager.getDriver("jdbc:h2:mem:").getClass().getSimpleName() + %d;
          }
          public void close() { timer.cancel(); }
        }""";
    for (int version = 1; version <= 2; version++) {
      install(
          "asks-v" + version + ".jar",
          Jar.of(source.formatted(version)).unpacking(Path.of("target/libraries/h2.jar")));
      server.run("CREATE FUNCTION IF NOT EXISTS asks AS 'shop.Asks'");

      assertThat(server.select("SELECT asks() AS v"))
          .containsExactly("{\"v\":\"Driver" + version + "\"}");
    }
    eventually(() -> assertThat(statesOf("asks")).containsExactly("active"));
  }

  @Test
  void aNewConnectorReadsTheCachedKeysAgainBeforeItTakesOver() throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      server.run(
          """
          CREATE TABLE warm (k STRING, PRIMARY KEY (k) NOT ENFORCED)
          WITH ('connector' = 'redis', 'url' = '%s', 'cache-ttl' = '600');
          INSERT INTO warm VALUES ('a');
          SELECT * FROM warm WHERE k = 'a';
          """
              .formatted(redis.url()));

      install("redis.jar", Jar.builtIn("sqlrec.connector.redis"));

      eventually(() -> assertThat(statesOf("sqlrec.connector.redis")).containsExactly("active"));
      assertThat(server.select("SELECT * FROM warm WHERE k = 'a'"))
          .containsExactly("{\"k\":\"a\"}");
      assertThat(
              server.metric("sqlrec_table_cache_hit_count_total{status=\"success\",table=\"warm\""))
          .isEqualTo(1);
      server.run("DROP TABLE warm");
    }
  }

  @Test
  void aPlainJarSeesTheJdkAndSlf4jButNoneOfTheEngine() throws Exception {
    String source =
        """
        public class Sees {
          public boolean evaluate(String name) {
            try { return Class.forName(name) != null; } catch (ClassNotFoundException e) { return false; }
          }
        }""";
    install("sees.jar", Jar.of(source));
    server.run("CREATE FUNCTION sees AS 'shop.Sees'");

    assertThat(
            server.select(
                """
                SELECT name FROM (VALUES ('javax.crypto.Mac'), ('org.slf4j.Logger'), ('io.netty.channel.Channel'),
                  ('com.fasterxml.jackson.core.JsonParser')) AS t (name) WHERE sees(name)"""))
        .containsExactly("{\"name\":\"javax.crypto.Mac\"}", "{\"name\":\"org.slf4j.Logger\"}");
  }

  @Test
  void aBundleThatImportsItsOwnExportRunsItsOwnCode() throws Exception {
    for (String tag : List.of("-one", "-two")) {
      install(
          "own.jar",
          Jar.of(tagging("Own", tag))
              .asBundle("shop.own;singleton:=true", "1.0.0")
              .header("Export-Package", "shop")
              .header("Import-Package", "shop"));
      server.run("CREATE FUNCTION IF NOT EXISTS own AS 'shop.Own'");

      assertThat(server.select("SELECT own('a') AS v")).containsExactly("{\"v\":\"a" + tag + "\"}");
    }
    server.run("UNINSTALL BUNDLE shop.own");
  }

  @Test
  void aHigherRankedPackHidesABuiltInFunctionUntilItGoes() throws Exception {
    String pack =
        """
        public class Hiding implements FunctionPack, ScalarFunction {
          public List<ScalarFunction> scalarFunctions() { return List.of(this); }
          public String name() { return "md5"; }
          public ScalarCall bind(List<DataType> types) {
            return new ScalarCall(DataType.VARCHAR, types, true, (context, cells) -> "hidden");
          }
        }""";
    publish("digest", "md5('a')");

    install(
        "hiding.jar",
        Jar.of(pack)
            .asBundle("shop.hiding", "1.0.0")
            .component("Hiding", FunctionPack.class, false, 1));
    assertThat(value("digest")).isEqualTo("hidden");

    server.run("UNINSTALL BUNDLE shop.hiding");
    assertThat(value("digest")).isEqualTo("0cc175b9c0f1b6a831c399e269772661");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sqlrec.connector.fs",
        "sqlrec.catalog.database",
        "sqlrec.udf",
        "sqlrec.frontend.shell"
      })
  void aBuiltInBundleIsReplacedWithNothingLostAndThenUnloaded(String name) throws Exception {
    String table = name.replace('.', '_');
    server.run(
        "CREATE TABLE %1$s (n INT) WITH ('connector' = 'filesystem');\nINSERT INTO %1$s VALUES (7)"
            .formatted(table));

    install(name + ".jar", Jar.builtIn(name).header("Bundle-Version", "9.0.0"));

    assertThat(server.select("SELECT n, md5('') AS m FROM " + table))
        .containsExactly("{\"n\":7,\"m\":\"d41d8cd98f00b204e9800998ecf8427e\"}");
    server.run("DROP TABLE " + table + ";\nUNINSTALL BUNDLE " + name);
    eventually(
        () -> assertThat(rowsOf(name)).singleElement().asString().contains("active", "built-in"));
  }

  @Test
  void theShellHasTheStockCommandsAndOursAndGuardsTheRoad() throws Exception {
    Path jar = Jar.of(tagging("Shelled", "!")).writeTo(file("it's shelled.jar"));
    shell.write(
        "commands",
        """
        lb
        scr:list
        inspect capability service sqlrec.udf
        sqlrec:bundles
        sqlrec:generations
        sqlrec:describe sqlrec.udf
        sqlrec:apis
        sqlrec:leaks
        stop 5
        felix:uninstall 5
        update 5
        """);

    Shell.Outcome one = shell.sqlrec("shell", "sqlrec:install", jar.toString());
    Shell.Outcome many =
        shell.run(Path.of("sh"), "-c", "\"$0\" shell < commands", Shell.SQLREC.toString());

    assertThat(one).isEqualTo(new Shell.Outcome(0, "bundle `it_s_shelled` 0.0.0 is live\n", ""));
    assertThat(many.out())
        .contains(
            "START LEVEL",
            "sqlrec.runtime.Engines",
            "service; sqlrec.api.function.FunctionPack",
            "it_s_shelled",
            "| live ",
            "table function");
    assertThat(many.err().lines())
        .containsExactly(
            "`stop` would fail the requests in flight; use sqlrec:uninstall NAME",
            "`uninstall` would fail the requests in flight; use sqlrec:uninstall NAME",
            "`update` would fail the requests in flight; use sqlrec:install PATH");
    assertThat(many.exitCode()).isEqualTo(1);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file("data/shell"))))
        .isEqualTo("rwx------");
  }

  @Test
  void checkAndFileModeFindTheFunctionsOfDeployedJars() throws Exception {
    Jar.of(tagging("Filed", "!")).writeTo(deployed("filed.jar"));
    shell.write(
        "schema/a.sql",
        "CREATE SQL FUNCTION f; RETURN SELECT filed('a') AS v; CREATE FUNCTION filed AS 'shop.Filed';");

    assertThat(shell.sqlrec("check", "schema").exitCode()).isZero();
    assertThat(shell.with("SQL_SCHEMA_DIR", "schema").sqlrec("sql", "-e", "CALL f()").out())
        .contains("a!");
  }
}
