package sqlrec.catalog.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.FunctionType;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Client;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.TableCatalog;
import sqlrec.api.engine.DumpFile;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TableBuilder;
import sqlrec.connector.fs.FileSystemConnector;
import sqlrec.testkit.Eventually;
import sqlrec.testkit.server.HiveMetastore;
import sqlrec.testkit.server.Relay;
import sqlrec.testkit.server.TestServer;

/** Engines on a real metastore, in which each test has a database of its own. */
@Tag("heavy")
@Timeout(300)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HiveCatalogTest {
  private static final String IN_MEMORY = " WITH ('connector' = 'filesystem')";

  @AutoClose private TestServer server;
  @AutoClose private TSocket socket;
  private Client hive;
  @TempDir Path folder;

  @BeforeAll
  void startServer() throws TException {
    server = HiveMetastore.start();
    socket = new TSocket(TestServer.LOOPBACK, server.port());
    socket.open();
    hive = new Client(new TBinaryProtocol(socket));
  }

  @Test
  void whatIsDefinedIsInTheMetastoreAndOutlivesTheEngine() throws TException {
    String script =
        """
        CREATE DATABASE Shop COMMENT 'tea';
        CREATE TABLE Shop.Items (Id INT PRIMARY KEY NOT ENFORCED, p AS PROCTIME())%s;
        CREATE FUNCTION shop.Shout AS '%s';
        CREATE SQL FUNCTION f; RETURN SELECT COUNT(*) FROM shop.items;
        CREATE API f WITH f"""
            .formatted(IN_MEMORY, Shout.class.getName());
    try (Replica replica = replica("a", "EXECUTE_SET_UGI", "true", "HADOOP_USER_NAME", "ann")) {
      replica.sql(script);

      assertThat(replica.sql("SHOW CREATE TABLE shop.items").getFirst()).contains("`shop`.`items`");
      assertThat(replica.apply(script)).isEmpty();
    }
    assertThat(hive.get_database("shop").getDescription()).isEqualTo("tea");
    assertThat(hive.get_function("shop", "shout").getClassName()).isEqualTo(Shout.class.getName());
    Table items = table("shop", "items");
    assertThat(items.getOwner()).isEqualTo("ann");
    assertThat(items.getSd().getCols()).isEmpty();
    assertThat(items.getParameters())
        .containsEntry("flink.connector", "filesystem")
        .containsEntry("flink.schema.primary-key.columns", "Id");

    try (Replica replica = replica("a")) {
      assertThat(replica.apply(script)).isEmpty();
      assertThat(replica.call("f")).containsExactly("0");
      assertThat(replica.sql("USE shop; SELECT shout('tea')")).containsExactly("tea!");
      assertThat(replica.apply(script.replace("PROCTIME()", "Id + 1").replace("$Shout", "$Ask")))
          .hasSize(2);
      assertThat(table("shop", "items").getParameters())
          .containsEntry("flink.schema.1.expr", "Id + 1");
      assertThat(hive.get_function("shop", "shout").getClassName()).isEqualTo(Ask.class.getName());

      replica.sql("DROP API f; DROP FUNCTION shop.shout");
      assertThat(hive.get_functions("shop", "*")).isEmpty();
      replica.sql("DROP DATABASE shop CASCADE");
    }
    assertThat(hive.get_all_databases()).doesNotContain("shop");
  }

  @Test
  void aChangeOnOneReplicaReachesAnotherLongBeforeAnythingExpires() {
    try (Replica first = replica("a");
        Replica second = replica("b")) {
      first.apply("CREATE TABLE twins.t (a INT)" + IN_MEMORY);
      Eventually.passes(() -> assertThat(second.sql("DESCRIBE twins.t")).containsExactly("a"));

      first.apply("CREATE TABLE twins.t (b INT)" + IN_MEMORY);
      Eventually.passes(() -> assertThat(second.sql("DESCRIBE twins.t")).containsExactly("b"));

      second.sql("DROP TABLE twins.t");
      Eventually.passes(() -> assertThat(first.sql("SHOW TABLES IN twins")).isEmpty());
    }
  }

  @Test
  void whatFlinkCreatesAltersAndDropsIsNoticed() throws TException {
    createDatabase("theirs");
    try (Replica eager = replica("a", "SCHEMA_CACHE_EXPIRE", "1");
        Replica patient = replica("b")) {
      hive.create_table(Tables.ofFlinkWithId("theirs", "t", "INT"));
      for (Replica replica : List.of(eager, patient)) {
        Eventually.passes(() -> assertThat(replica.sql("SELECT id FROM theirs.t")).isEmpty());
      }
      eager.apply(
          "CREATE SQL FUNCTION f; RETURN SELECT COUNT(id) FROM theirs.t; CREATE API f WITH f");

      renameColumn("theirs", "x");
      Eventually.passes(() -> assertThat(eager.sql("DESCRIBE theirs.t")).containsExactly("x"));
      assertThat(eager.call("f")).containsExactly("0");
      assertThat(patient.sql("FLUSH; DESCRIBE theirs.t")).containsExactly("x");

      try (TableCatalog withGateway = open()) {
        renameColumn("theirs", "y");
        withGateway.announce("ALTER TABLE `Theirs`.`T` RENAME x TO y");
      }
      Eventually.passes(() -> assertThat(patient.sql("DESCRIBE theirs.t")).containsExactly("y"));

      hive.drop_table("theirs", "t", true);
      Eventually.passes(() -> assertThat(patient.sql("SHOW TABLES IN theirs")).isEmpty());
    }
  }

  @Test
  void whatOnlyFlinkCanUseIsListedAndSparesTheRest() throws Exception {
    createDatabase("mixed");
    Table view = Tables.ofFlinkWithId("mixed", "a_view", "INT");
    view.setTableType("VIRTUAL_VIEW");
    view.setViewOriginalText("SELECT 1");
    Table generated = Tables.ofFlinkWithId("mixed", "generated", "INT");
    generated.putToParameters("flink.connector", "datagen");
    for (Table table :
        List.of(
            view,
            generated,
            Tables.ofFlinkWithId("mixed", "bag", "MULTISET<INT>"),
            Tables.ofFlinkWithId("mixed", "ours", "INT"),
            Tables.ofHive("mixed", "plain", "id bigint", "u uniontype<int,string>"))) {
      hive.create_table(table);
    }
    hive.create_function(
        new Function(
            "py",
            "mixed",
            "flink:python:m.f",
            null,
            PrincipalType.GROUP,
            0,
            FunctionType.JAVA,
            List.of()));
    Path rows = Path.of(URI.create(table("mixed", "plain").getSd().getLocation())).resolve("rows");
    Files.writeString(rows, "1");

    try (Replica replica = replica("a")) {
      assertThat(replica.sql("SHOW TABLES IN mixed"))
          .containsExactly("a_view", "bag", "generated", "ours", "plain");
      assertThat(replica.sql("DESCRIBE mixed.plain")).containsExactly("id", "u");
      assertThat(replica.sql("INSERT INTO mixed.ours VALUES (7); SELECT id FROM mixed.ours"))
          .containsExactly("7");
      assertThatThrownBy(() -> replica.sql("SELECT * FROM mixed.plain"))
          .hasMessageContaining("it is a Hive table");
      assertThatThrownBy(() -> replica.apply("CREATE TABLE mixed.plain (id INT)" + IN_MEMORY))
          .hasMessageContaining("only Flink or Hive can change it");

      replica.sql("DROP DATABASE mixed CASCADE");
    }
    assertThat(hive.get_all_databases()).doesNotContain("mixed");
    assertThat(rows).hasContent("1");
  }

  @Test
  void aDumpHasAllOfFlinksTablesButTheirSecretsAndNamesWhatItLeavesOut() throws TException {
    createDatabase("lake");
    Table parted = Tables.ofFlinkWithId("lake", "parted", "INT");
    parted
        .getParameters()
        .putAll(Tables.flinkParameters("partition.keys.0.name=id\ntoken=hunter2"));
    Table smuggler = Tables.ofFlinkWithId("lake", "smuggler", "INT");
    smuggler.setTableType("VIRTUAL_VIEW");
    smuggler.setViewExpandedText("SELECT 1; DROP DATABASE lake");
    for (Table table : List.of(parted, smuggler, Tables.ofHive("lake", "plain", "id int"))) {
      hive.create_table(table);
    }

    try (Replica replica = replica("a")) {
      List<DumpFile> files = replica.dump();

      assertThat(files).noneMatch(file -> file.path().startsWith("tables/lake."));
      assertThat(files.getLast().path()).isEqualTo("flink/tables.sql.flink");
      assertThat(files.getLast().placeholders()).contains("LAKE_PARTED_TOKEN");
      assertThat(files.getLast().sql())
          .contains(
              "-- Left out: `lake`.`plain`\n-- Left out: `lake`.`smuggler`\n",
              """
              CREATE TABLE `lake`.`parted` (
                `id` INT
              ) PARTITIONED BY (`id`) WITH (
                'connector' = 'filesystem',
                'token' = '${LAKE_PARTED_TOKEN}'
              );
              """)
          .doesNotContain("DROP");
      assertThat(replica.sql("SHOW CREATE TABLE lake.parted").getFirst()).doesNotContain("hunter2");
    }
  }

  @Test
  void aChangeThatFailsInEitherCatalogLeavesNothingInTheOther() throws TException {
    try (Replica replica = replica("a")) {
      replica.apply("CREATE TABLE whole.t (a INT)" + IN_MEMORY);
      String script =
          """
          CREATE TABLE whole.t (b INT)%1$s;
          CREATE TABLE half.u (a INT)%1$s;
          CREATE TABLE whole.`%2$s` (a INT)%1$s;
          CREATE SQL FUNCTION %3$s; RETURN SELECT b FROM whole.t""";

      assertThatThrownBy(() -> replica.apply(script.formatted(IN_MEMORY, "v", "f".repeat(300))))
          .hasMessageContaining("at most 255 characters");
      assertThatThrownBy(() -> replica.apply(script.formatted(IN_MEMORY, "茶", "f")))
          .hasMessageContainingAll("table `whole.茶`", "Hive Metastore", "refused");

      assertThat(hive.get_all_databases()).doesNotContain("half");
      assertThat(hive.get_all_tables("whole")).containsExactly("t");
      assertThat(replica.sql("FLUSH; DESCRIBE whole.t")).containsExactly("a");
      assertThat(replica.sql("SHOW SQL FUNCTIONS")).isEmpty();
    }
  }

  @Test
  void whatCannotBeTakenBackIsNamedAndThenShown() throws Exception {
    createDatabase("stuck");
    try (Relay relay = new Relay(server.address());
        TableCatalog catalog = open("HIVE_METASTORE_URI", uri(relay))) {
      Runnable bothFail =
          () -> {
            assertThat(catchThrowable(relay::cut)).isNull();
            throw new SqlRecException(ErrorCode.STORE, "the disk is full");
          };

      assertThatThrownBy(() -> catalog.storeAround(tableT("stuck", "a"), List.of(), bothFail))
          .hasMessage(
              "the disk is full; the Hive Metastore may keep the new table `stuck.t`, which could"
                  + " not be taken back");

      relay.mend();
      Eventually.passes(
          () ->
              assertThat(catalog.load())
                  .anyMatch(script -> script.text().text().contains("`stuck`.`t`")));
    }
  }

  @Test
  void tablesStayIfTheOtherCatalogMayHaveCommitted() throws TException {
    createDatabase("doubt");
    try (TableCatalog catalog = open()) {
      Runnable unanswered =
          () -> {
            throw new SqlRecException(ErrorCode.STORE, "no answer").inDoubt();
          };

      assertThatThrownBy(() -> catalog.storeAround(tableT("doubt", "a"), List.of(), unanswered))
          .hasMessage(
              "no answer; the change may have been stored all the same; the Hive Metastore keeps"
                  + " the new table `doubt.t`");

      assertThat(hive.get_all_tables("doubt")).containsExactly("t");
      assertThat(catalog.load()).anyMatch(script -> script.text().text().contains("`doubt`.`t`"));
    }
  }

  @Test
  void tablesStayIfADropFailsAfterTheOtherCatalogHasCommitted() throws TException {
    createDatabase("late");
    createDatabase("later");
    try (TableCatalog catalog = open()) {
      List<Definition> old = tableT("late", "a");
      catalog.store(old, List.of());
      hive.drop_table("late", "t", true);
      hive.create_table(Tables.ofHive("late", "t", "id int"));

      assertThatThrownBy(() -> catalog.store(tableT("later", "a"), List.of(old.getFirst().key())))
          .hasMessageContainingAll("someone else", "keeps the new table `later.t`");
      assertThat(hive.get_all_tables("later")).containsExactly("t");
    }
  }

  @Test
  void theRevisionShowsAChangeOnceCaughtUpOrOpenedAgain() throws TException {
    createDatabase("prompt");
    try (TableCatalog writer = open();
        TableCatalog reader = open()) {
      Object before = reader.revision();
      writer.store(tableT("prompt", "a"), List.of());

      reader.catchUp();

      assertThat(reader.revision()).isNotEqualTo(before);
      try (TableCatalog again = open()) {
        assertThat(again.revision()).isNotEqualTo(before);
      }
    }
  }

  @Test
  void aChangeThatAnotherHasOvertakenIsRefused() throws TException {
    createDatabase("race");
    try (TableCatalog first = open();
        TableCatalog second = open()) {
      first.store(tableT("race", "a"), List.of());
      assertThatThrownBy(() -> second.store(tableT("race", "b"), List.of()))
          .hasMessageContaining("changed in the Hive Metastore by someone else");

      renameColumn("race", "c");
      assertThatThrownBy(() -> first.store(tableT("race", "d"), List.of()))
          .hasMessageContaining("changed in the Hive Metastore by someone else");

      assertThat(table("race", "t").getParameters()).containsEntry("flink.schema.0.name", "c");
    }
  }

  @Test
  void aDropSparesAHiveTableThatHasTakenTheName() throws TException {
    createDatabase("taken");
    try (TableCatalog catalog = open()) {
      List<Definition> ours = tableT("taken", "a");
      catalog.store(ours, List.of());
      Table theirs = table("taken", "t");
      theirs.setParameters(Map.of());
      theirs.getSd().setCols(List.of(new FieldSchema("id", "int", null)));
      hive.drop_table("taken", "t", true);
      hive.create_table(theirs);

      assertThatThrownBy(() -> catalog.store(List.of(), List.of(ours.getFirst().key())))
          .hasMessageContaining("changed in the Hive Metastore by someone else");
      assertThat(hive.get_all_tables("taken")).containsExactly("t");
    }
  }

  @Test
  void withTheMetastoreDownOrFrozenOnlyItsOwnChangesFailAndAllRecovers() throws Exception {
    try (Relay relay = new Relay(server.address());
        Replica replica =
            replica("a", "HIVE_METASTORE_URI", uri(relay), "HIVE_METASTORE_TIMEOUT", "4000")) {
      String create = "CREATE TABLE outage.%s (a INT)" + IN_MEMORY + ";";
      String api =
          "CREATE SQL FUNCTION %1$s; RETURN SELECT COUNT(*) FROM outage.t; CREATE API %1$s WITH %1$s";
      Eventually.passes(() -> replica.apply(create.formatted("t") + api.formatted("f")));

      relay.cut();
      assertThatThrownBy(() -> replica.sql(create.formatted("u")))
          .hasMessageContaining("the Hive Metastore at " + uri(relay));
      assertThatThrownBy(() -> replica.sql("FLUSH")).hasMessageContaining("Hive Metastore");
      replica.sql(api.formatted("g"));
      assertThat(replica.call("g")).containsExactly("0");
      hive.create_table(Tables.ofFlinkWithId("outage", "meanwhile", "INT"));
      relay.mend();
      Eventually.passes(() -> assertThat(replica.sql("SHOW TABLES IN outage")).hasSize(2));

      Throwable frozen =
          server.whilePaused(
              () -> {
                assertThat(replica.call("f")).containsExactly("0");
                return catchThrowable(() -> replica.sql("DROP TABLE outage.meanwhile"));
              });
      assertThat(frozen).hasMessageEndingWith("does not answer in time");
      Eventually.passes(() -> replica.sql("DROP TABLE outage.meanwhile"));
      assertThat(hive.get_all_tables("outage")).containsExactly("t");
    }
  }

  @Test
  void theNextServerTakesOverFromOneThatIsLost() throws Exception {
    createDatabase("spare");
    try (Relay relay = new Relay(server.address());
        TableCatalog catalog =
            open("HIVE_METASTORE_URI", uri(relay) + ", " + HiveMetastore.uri(server))) {
      relay.cut();

      catalog.store(tableT("spare", "a"), List.of());

      assertThat(hive.get_all_tables("spare")).containsExactly("t");
    }
  }

  @Test
  void tablesFromBeforeTheMetastoreKeepWorkingAndMoveWhenDefinedAnew() throws TException {
    String script =
        "CREATE TABLE early.Kept (a INT)%1$s; CREATE TABLE early.moved (b INT)%1$s"
            .formatted(IN_MEMORY);
    try (Replica alone = new Replica(folder.resolve("a"), Map.of())) {
      alone.apply(script);
    }
    try (Replica replica = replica("a")) {
      assertThat(replica.apply(script)).isEmpty();
      assertThatThrownBy(() -> replica.apply(script.replace("a INT", "c INT")))
          .hasMessageContaining("could lose sight of its rows");

      replica.apply(script.replace("b INT", "c INT"));
      assertThat(hive.get_all_tables("early")).containsExactly("moved");

      assertThat(replica.sql("DROP TABLE early.moved; FLUSH; SHOW TABLES IN early"))
          .containsExactly("Kept");
    }
  }

  @Test
  void aModelTrainsOnTheFilesOfThePartitionsThatItsWhereKeeps() throws TException, IOException {
    createDatabase("logs");
    Table views = Tables.ofHive("logs", "views", "id bigint", "unread string");
    views.setPartitionKeys(
        List.of(new FieldSchema("dt", "string", null), new FieldSchema("shop", "int", null)));
    hive.create_table(views);
    addPartition(views, "01", "7", 1, 2);
    addPartition(views, "02", "7", 3, 4);
    addPartition(views, "02", "__HIVE_DEFAULT_PARTITION__", 5);
    Files.writeString(addPartition(views, "03", "7").resolve("part-0"), "not Parquet");
    String train = "TRAIN MODEL m CHECKPOINT = 'c' ON logs.views WHERE ";

    try (Replica replica =
        replica("a", "MODEL_BASE_PATH", folder + "/models", "MODEL_PYTHON", "python3")) {
      assertThat(
              replica.sql(
                  """
                  CREATE MODEL m (id BIGINT, shop INT, dt STRING) WITH ('model' = 'keeping');
                  %s dt < '03' AND (dt = '02' OR shop IN (7, 8)) AND id <> 3;
                  CREATE TABLE logs.seen (id BIGINT, shop INT, dt STRING)
                  WITH ('connector' = 'filesystem', 'format' = 'parquet', 'path' = '%s/models/m/c');
                  SELECT id || ' ' || dt || ' ' || COALESCE(shop, 0) FROM logs.seen ORDER BY id"""
                      .formatted(train, folder)))
          .containsExactly("1 01 7", "2 01 7", "4 02 7", "5 02 0");
      assertThat(replica.partitionKeys("logs", "views")).containsExactly("dt", "shop");
      assertThatThrownBy(() -> replica.sql(train + "dt = '03'")).hasMessageContaining("part-0");
      assertThatThrownBy(() -> replica.sql("SELECT * FROM logs.views"))
          .hasMessageContaining("Flink");
    }
  }

  /** Its folder's name says nothing of its values. */
  private Path addPartition(Table table, String day, String shop, long... ids)
      throws TException, IOException {
    Path place = Files.createTempDirectory(folder, "partition");
    Schema schema = Schema.of(new Field("id", DataType.BIGINT));
    TableBuilder rows = new TableBuilder(schema, 0);
    for (long id : ids) {
      rows.addRow(id);
    }
    new FileSystemConnector()
        .path(place.resolve("part-0").toString(), Settings.of(Map.of()))
        .writeRows(
            schema, Map.of("format", "parquet"), false, batches -> batches.accept(rows.build()));
    Partition partition = new Partition();
    partition.setDbName(table.getDbName());
    partition.setTableName(table.getTableName());
    partition.setValues(List.of(day, shop));
    partition.setSd(table.getSd().deepCopy());
    partition.getSd().setLocation(place.toUri().toString());
    hive.add_partition(partition);
    return place;
  }

  private Replica replica(String name, String... settings) {
    return new Replica(folder.resolve(name), settings(settings));
  }

  private TableCatalog open(String... settings) {
    return new HiveCatalogStore().open(Settings.of(settings(settings)));
  }

  /** Names and values in turn. Nothing expires unless they say so. */
  private Map<String, String> settings(String... more) {
    Map<String, String> settings = new HashMap<>();
    settings.put("HIVE_METASTORE_URI", HiveMetastore.uri(server));
    settings.put("HIVE_METASTORE_TIMEOUT", "60000");
    settings.put("SCHEMA_CACHE_EXPIRE", "3600");
    for (int i = 0; i < more.length; i += 2) {
      settings.put(more[i], more[i + 1]);
    }
    return settings;
  }

  private static String uri(Relay relay) {
    return "thrift://127.0.0.1:" + relay.port();
  }

  private static List<Definition> tableT(String database, String column) {
    return List.of(Tables.ofEngine(database, "CREATE TABLE t (" + column + " INT)" + IN_MEMORY));
  }

  private void createDatabase(String name) throws TException {
    hive.create_database(new Database(name, null, null, Map.of()));
  }

  private Table table(String database, String name) throws TException {
    return hive.get_table_req(new GetTableRequest(database, name)).getTable();
  }

  private void renameColumn(String database, String name) throws TException {
    Table table = table(database, "t");
    table.putToParameters("flink.schema.0.name", name);
    hive.alter_table(database, "t", table);
  }

  /** A Java function. */
  public static class Shout {
    public String evaluate(String text) {
      return text + "!";
    }
  }

  /** Another. */
  public static class Ask {
    public String evaluate(String text) {
      return text + "?";
    }
  }
}
