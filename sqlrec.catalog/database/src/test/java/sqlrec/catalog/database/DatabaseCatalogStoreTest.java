package sqlrec.catalog.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.h2.mvstore.MVStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.api.Settings;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.Definition.Key;
import sqlrec.api.catalog.Definition.Kind;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.catalog.Script;

class DatabaseCatalogStoreTest {
  private static final Definition DATABASE =
      new Definition(new Key(Kind.DATABASE, "", "shop"), List.of("CREATE DATABASE shop"), "");
  private static final Definition TABLE =
      new Definition(
          new Key(Kind.TABLE, "shop", "items"), List.of("CREATE TABLE items (名 INT)"), "");
  private static final Definition FUNCTION =
      function("feed", "CREATE SQL FUNCTION feed -- \"😀\"", "RETURN");
  private static final Definition API =
      new Definition(new Key(Kind.API, "", "a`b"), List.of("ignored"), "feed");

  @TempDir Path folder;

  private static Definition function(String name, String... statements) {
    return new Definition(new Key(Kind.SQL_FUNCTION, "", name), List.of(statements), "");
  }

  private static Catalog open(Path data) {
    return new DatabaseCatalogStore().open(Settings.of(Map.of("SQLREC_DATA_DIR", data.toString())));
  }

  private static void store(Path data, Definition... definitions) {
    try (Catalog catalog = open(data)) {
      catalog.store(List.of(definitions), List.of());
    }
  }

  private static List<Script> load(Path data) {
    try (Catalog catalog = open(data)) {
      return catalog.load();
    }
  }

  /** Runs SQL on the file directly, and gives the first value of a query. */
  private String sql(String sql) throws SQLException {
    try (Connection connection = new H2File(folder).dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      ResultSet rows = statement.getResultSet();
      rows.next();
      return rows.getString(1);
    }
  }

  private Path file() {
    return folder.resolve("catalog/definitions.mv.db");
  }

  @Test
  void appliesUnlessASchemaFolderIsSet() {
    assertThat(new DatabaseCatalogStore().appliesTo(Settings.of(Map.of()))).isTrue();
    assertThat(new DatabaseCatalogStore().appliesTo(Settings.of(Map.of("SQL_SCHEMA_DIR", "sql"))))
        .isFalse();
  }

  @Test
  void eachDefinitionComesBackAsAScriptAfterARestart() {
    store(folder, API, FUNCTION, TABLE, DATABASE);

    assertThat(load(folder))
        .extracting(
            script -> script.text().origin(), Script::database, script -> script.text().text())
        .containsExactly(
            tuple("database shop", "default", "CREATE DATABASE shop"),
            tuple("table shop.items", "shop", "CREATE TABLE items (名 INT)"),
            tuple("function feed", "default", "CREATE SQL FUNCTION feed -- \"😀\"\n;\nRETURN"),
            tuple("API a`b", "default", "CREATE API `a``b` WITH `feed`"));
  }

  @Test
  void removingTakesOnlyWhatIsNamed() {
    Definition namesake =
        new Definition(
            new Key(Kind.TABLE, "default", "items"), List.of("CREATE TABLE items (a INT)"), "");
    store(folder, API, FUNCTION, TABLE, DATABASE, namesake);
    try (Catalog catalog = open(folder)) {
      catalog.store(List.of(TABLE, DATABASE, API), List.of());
      catalog.store(List.of(), List.of(API.key(), FUNCTION.key(), TABLE.key(), DATABASE.key()));

      assertThat(catalog.load())
          .extracting(script -> script.text().origin())
          .containsExactly("table items");
    }
  }

  @Test
  void aRowInTheOldLayoutLoadsAndKeepsItsCreationTimeWhenReplaced() throws SQLException {
    store(folder);
    sql(
        "INSERT INTO sql_function (name, sql_list, created_at, updated_at) VALUES ('f', '[\"SET a\\u003db\"]', 7, 7)");
    assertThat(load(folder).getFirst().text().text()).isEqualTo("SET a=b");

    store(folder, function("f", "A", "B"));

    assertThat(sql("SELECT sql_list FROM sql_function WHERE created_at = 7 AND updated_at > 7"))
        .isEqualTo("[\"A\",\"B\"]");
  }

  @Test
  void aCatalogOfTheFirstFormatGainsModelsAndKeepsItsDefinitions() throws Exception {
    store(folder, TABLE);
    sql(
        "DROP TABLE model, checkpoint, checkpoint_outcome, service, api_version, api_rollout; UPDATE catalog_format SET version = 1");
    Files.writeString(folder.resolve("catalog/format"), "1");
    List<ModelRecord> records =
        List.of(
            new ModelRecord.Model("m", "CREATE MODEL m", 1, 2),
            new ModelRecord.Checkpoint(
                "m",
                "c/item",
                "model",
                "job",
                true,
                "a: b",
                ModelRecord.Status.FAILED,
                Map.of("auc", 0.5),
                "why",
                3,
                4),
            new ModelRecord.Service("s", "m", "model", "", "service", "", "url", 5, 6));

    try (Catalog catalog = open(folder)) {
      catalog.store(List.of(), records, List.of());
      catalog.store(List.of(), records, List.of());
    }

    assertThat(sql("SELECT COUNT(*) FROM service WHERE checkpoint_name IS NULL")).isEqualTo("1");
    try (Catalog catalog = open(folder)) {
      assertThat(catalog.load()).hasSize(1);
      assertThat(catalog.loadModels()).isEqualTo(records);
      catalog.store(List.of(), records.stream().map(ModelRecord::key).toList());
      assertThat(catalog.loadModels()).isEmpty();
    }
  }

  @Test
  void aCheckpointInTheLayoutOfTheEarlierReleaseIsRead() throws SQLException {
    store(folder);
    sql(
        "INSERT INTO checkpoint VALUES ('m', 'c', 'model', 'job', 'a: b', 'origin', 'succeeded', 1, 2)");

    try (Catalog catalog = open(folder)) {
      assertThat(catalog.loadModels())
          .containsExactly(
              new ModelRecord.Checkpoint(
                  "m",
                  "c",
                  "model",
                  "job",
                  false,
                  "a: b",
                  ModelRecord.Status.SUCCEEDED,
                  Map.of(),
                  "",
                  1,
                  2));
    }
  }

  @Test
  void aChangeThatFailsStoresNothing() {
    store(folder, TABLE);
    try (Catalog catalog = open(folder)) {
      assertThatThrownBy(
              () ->
                  catalog.store(List.of(FUNCTION, function("f".repeat(256))), List.of(TABLE.key())))
          .hasMessage("a stored name has at most 255 characters");
      catalog.store(List.of(DATABASE), List.of());

      assertThat(catalog.load())
          .extracting(script -> script.text().origin())
          .containsExactly("database shop", "table shop.items");
    }
  }

  @Test
  void aFailedWriteDoesNotGiveTheFolderUp() throws SQLException {
    try (Catalog catalog = open(folder)) {
      sql("DROP TABLE sql_function");
      assertThatThrownBy(() -> catalog.store(List.of(FUNCTION), List.of()))
          .hasMessageContaining("H2 error");

      assertThatThrownBy(() -> open(folder)).hasMessageContaining("is in use by another process");
    }
  }

  @Test
  void anInterruptDoesNotCloseTheCatalog() {
    try (Catalog catalog = open(folder)) {
      Thread.currentThread().interrupt();
      try {
        catalog.store(List.of(TABLE), List.of());
      } finally {
        Thread.interrupted();
      }
      catalog.store(List.of(DATABASE), List.of());
    }

    assertThat(load(folder)).hasSize(2);
  }

  @Test
  void aNewerFormatIsRefusedAndLeftAsItIs() throws Exception {
    store(folder, TABLE);
    assertThat(folder.resolve("catalog/format")).hasContent("3");
    Files.writeString(folder.resolve("catalog/format"), "4");
    byte[] before = Files.readAllBytes(file());

    assertThatThrownBy(() -> open(folder))
        .hasMessageContaining("has format 4, and this SQLRec reads up to 3");
    assertThat(file()).hasBinaryContent(before);
  }

  @Test
  void aNewerDatabaseCopiedInIsRefusedToo() throws SQLException {
    store(folder, TABLE);
    sql("UPDATE catalog_format SET version = 4");

    assertThatThrownBy(() -> open(folder)).hasMessageContaining("has format 4");
    assertThat(sql("SELECT version FROM catalog_format")).isEqualTo("4");
  }

  @Test
  void aDamagedFileIsRefusedAndLeftAsItIs() throws IOException {
    store(folder);
    Files.writeString(file(), "x".repeat(20_000));

    assertThatThrownBy(() -> open(folder)).hasMessageContaining("is damaged");
    assertThat(file()).hasContent("x".repeat(20_000));
  }

  @Test
  void aFileWhoseCreationWasCutShortIsFinished() throws IOException {
    Files.createDirectories(file().getParent());
    MVStore.open(file().toString()).closeImmediately();

    store(folder, TABLE);

    assertThat(load(folder)).hasSize(1);
  }

  @Test
  void aDamagedFunctionSparesTheRestAndCanBeDefinedAgain() throws SQLException {
    store(folder, FUNCTION, TABLE);
    sql("UPDATE sql_function SET sql_list = '[1]'");
    assertThat(load(folder)).hasSize(1);

    store(folder, FUNCTION);

    assertThat(load(folder)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "META_DB_URL=postgres://127.0.0.1:1/d?password=hunter2",
        "META_DB_URL=jdbc:postgresql://me:hunter2@127.0.0.1:1/d",
        "META_DB_URL=jdbc:postgresql://127.0.0.1:1/d;password=hunter2",
        "META_DB_URL=jdbc:postgresql://127.0.0.1:x/d?password=hunter2",
        "META_DB_URL=jdbc:postgresql://127.0.0.1:1/d?password=hunter2%",
        "META_DB_DRIVER=org.h2.Driver"
      })
  void aMalformedSettingOfPostgresIsNamedAndNotRepeated(String setting) {
    String[] parts = setting.split("=", 2);
    Map<String, String> settings =
        new HashMap<>(Map.of("META_DB_URL", "jdbc:postgresql://127.0.0.1:1/d"));
    settings.put(parts[0], parts[1]);

    assertThatThrownBy(() -> new DatabaseCatalogStore().open(Settings.of(settings)))
        .hasMessageStartingWith(parts[0])
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b", "a:b=c&d?e#f%20", "it's~"})
  void aFolderWithOddCharactersWorks(String name) {
    store(folder.resolve(name), TABLE);

    assertThat(load(folder.resolve(name))).hasSize(1);
    assertThat(folder.resolve(name).resolve("catalog/definitions.mv.db")).isRegularFile();
  }

  @Test
  void aFolderThatCannotBeUsedIsRefused() throws IOException {
    assertThatThrownBy(() -> open(folder.resolve("a;b")))
        .hasMessageContainingAll("SQLREC_DATA_DIR", "semicolon");
    assertThat(folder).isEmptyDirectory();

    Path plainFile = Files.createFile(folder.resolve("file"));
    assertThatThrownBy(() -> open(plainFile))
        .hasMessageStartingWith(
            "the catalog in " + plainFile.resolve("catalog") + " cannot be created: ");
  }

  @Test
  void anotherProcessHoldsTheCatalogUntilItIsKilledAndLosesNothing() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process other =
        new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                StoringProcess.class.getName(),
                folder.toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    int stored;
    try (BufferedReader output = other.inputReader()) {
      assertThat(output.lines().anyMatch("20"::equals)).isTrue();
      assertThatThrownBy(() -> open(folder))
          .hasMessage(
              "the catalog in "
                  + folder.resolve("catalog")
                  + " is in use by another process; if that is a server, `sqlrec sql --url` and `dump --url` reach it;"
                  + " else stop it, or set SQLREC_DATA_DIR to another folder");
      other.toHandle().destroyForcibly();
      stored = output.lines().mapToInt(Integer::parseInt).max().orElse(20);
    } finally {
      other.destroyForcibly().waitFor();
    }

    // The kill may fall between a store and its report, but never inside a pair.
    assertThat(load(folder).size()).isIn(2 * stored, 2 * stored + 2);
  }
}
