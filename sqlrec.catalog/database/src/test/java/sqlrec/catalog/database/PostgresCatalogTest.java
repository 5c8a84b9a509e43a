package sqlrec.catalog.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.Claim;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.Definition.Key;
import sqlrec.api.catalog.Definition.Kind;
import sqlrec.testkit.Eventually;
import sqlrec.testkit.server.PostgresDatabase;
import sqlrec.testkit.server.Relay;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

@Tag("heavy")
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PostgresCatalogTest {
  private static final String TABLES =
      "SELECT tablename FROM pg_tables WHERE schemaname = 'public'";

  private final List<Catalog> opened = new ArrayList<>();
  private TestServer server;
  private PostgresDatabase database;
  private Relay relay;

  @BeforeAll
  void startServer() {
    server = Servers.postgres();
  }

  @BeforeEach
  void createDatabase() throws IOException {
    database = PostgresDatabase.createIn(server);
    relay = new Relay(server.address());
  }

  @AfterEach
  void closeCatalogs() throws IOException {
    opened.forEach(Catalog::close);
    opened.clear();
    relay.close();
  }

  @AfterAll
  void stopServer() {
    server.close();
  }

  @Test
  void replicasThatStartTogetherMigrateOnce() {
    List<CompletableFuture<Catalog>> starts =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(() -> open(database), Thread::startVirtualThread))
            .limit(6)
            .toList();

    assertThat(starts).allSatisfy(start -> assertThat(start.join().load()).isEmpty());
    assertThat(database.run("SELECT version FROM catalog_format")).hasSize(1);
    assertThat(database.run("SELECT changes FROM catalog_revision")).containsExactly("0");
  }

  @Test
  void aMigrationThatFailsLeavesNothingBehind() {
    database.run("CREATE TABLE catalog_revision (of_another_product INT)");

    assertThatThrownBy(() -> open(database)).hasMessageContaining("\"catalog_revision\" already");
    assertThat(database.run(TABLES)).containsExactly("catalog_revision");
  }

  @Test
  void aNewerFormatIsRefusedAndLeftAsItIs() {
    database.run("CREATE TABLE catalog_format AS SELECT 1000 AS version");

    assertThatThrownBy(() -> open(database))
        .hasMessageContainingAll("PostgreSQL at " + server.address(), "has format 1000");
    assertThat(database.run(TABLES)).containsExactly("catalog_format");
  }

  @Test
  void aRunningReplicaStoresNothingOnceANewerOneHasMigrated() {
    Catalog old = open(database);
    database.run("INSERT INTO catalog_format VALUES (1000)");

    assertThatThrownBy(old::revision).hasMessageContaining("has format 1000");
    assertThatThrownBy(() -> store(old, "f")).hasMessageContaining("has format 1000");
    assertThat(database.run("SELECT name FROM sql_function")).isEmpty();
  }

  @Test
  void everyWriteMakesANewRevisionWhoeverMakesIt() {
    Catalog writer = open(database);
    Catalog reader = open(database);
    List<Runnable> writes =
        List.of(
            () -> store(writer, "f"),
            () -> writer.store(List.of(), List.of()),
            () -> database.run("UPDATE sql_function SET sql_list = '[]'"),
            () -> database.run("DELETE FROM sql_function"));
    List<Object> revisions = new ArrayList<>(List.of(reader.revision()));

    for (Runnable write : writes) {
      write.run();
      revisions.add(reader.revision());
    }

    assertThat(revisions).doesNotHaveDuplicates().last().isEqualTo(reader.revision());
  }

  @Test
  void aListenerHearsOfChangesAndAgainAfterAnOutage() throws IOException {
    Catalog writer = open(database);
    Semaphore heard = new Semaphore(0);
    open(database.through(relay)).onChange(heard::release);
    Runnable hears =
        () -> {
          store(writer, "f");
          assertThat(heard.availablePermits()).isPositive();
        };

    Eventually.passes(hears);
    relay.cut();
    Eventually.passes(
        () ->
            assertThat(
                    database.run("SELECT pid FROM pg_stat_activity WHERE query = 'LISTEN sqlrec'"))
                .isEmpty());
    heard.drainPermits();
    relay.mend();

    Eventually.passes(hears);
  }

  @Test
  void aChangeWaitsForItsTurnEvenPastTheLimitOfOneWait() {
    Catalog second = open(database);
    CompletableFuture<Claim> next;
    try (Claim _ = open(database).lockChanges()) {
      next = CompletableFuture.supplyAsync(second::lockChanges, Thread::startVirtualThread);
      List<String> waits = new ArrayList<>();
      Eventually.passes(
          () -> {
            waits.addAll(
                database.run(
                    "SELECT query_start FROM pg_stat_activity WHERE wait_event = 'advisory'"));
            assertThat(waits.stream().distinct()).hasSizeGreaterThan(1);
          });
      assertThat(next).isNotDone();
    }

    next.join().close();
    assertThat(database.run("SELECT pid FROM pg_locks WHERE locktype = 'advisory'")).isEmpty();
  }

  @Test
  void aChangeThatHasLostItsTurnStoresNothing() throws IOException {
    Catalog catalog = open(database.through(relay));
    try (Claim _ = catalog.lockChanges()) {
      relay.cut();
      relay.mend();

      assertThatThrownBy(() -> store(catalog, "late")).hasMessageContaining("stored nothing");
    }
    try (Claim _ = catalog.lockChanges()) {
      store(catalog, "again");
    }

    assertThat(database.run("SELECT name FROM sql_function")).containsExactly("again");
  }

  @Test
  void aFailureIsInDoubtOnlyIfTheConnectionEndsInTheCommit() {
    Catalog catalog = open(database);
    database.run(
        """
        CREATE FUNCTION leave() RETURNS trigger LANGUAGE plpgsql AS
          'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); PERFORM pg_sleep(1); RETURN NULL; END';
        CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON sql_function INITIALLY DEFERRED
          FOR EACH ROW WHEN (NEW.name = 'late') EXECUTE FUNCTION leave();
        CREATE TRIGGER at_once AFTER INSERT ON sql_function
          FOR EACH ROW WHEN (NEW.name = 'early') EXECUTE FUNCTION leave()
        """);

    for (String name : List.of("early", "late")) {
      assertThatThrownBy(() -> store(catalog, name))
          .isInstanceOfSatisfying(
              SqlRecException.class,
              failure -> assertThat(failure.isInDoubt()).isEqualTo(name.equals("late")));
    }
  }

  @Test
  void aHolderThatFallsSilentLosesItsLock() {
    PostgresServer place = new PostgresServer(Settings.of(database.settings()));
    try (Link silent = new Link(place, Mappers.postgres());
        Link waiting = new Link(place, Mappers.postgres())) {
      AdvisoryLock lost =
          AdvisoryLock.await(silent, "turn", Duration.ZERO, Duration.ofSeconds(1)).orElseThrow();

      assertThat(AdvisoryLock.await(waiting, "turn", Duration.ofMinutes(1), Duration.ofHours(1)))
          .isPresent();
      assertThat(lost.isHeld()).isFalse();
    }
  }

  @Test
  void workIsClaimedByOneEngineUntilItLetsGoOrIsCutOff() throws IOException {
    Catalog first = open(database.through(relay));
    Catalog second = open(database);
    Claim finished = first.claim("it's a job").orElseThrow();
    Claim interrupted = first.claim("another").orElseThrow();
    assertThat(second.claim("it's a job")).isEmpty();

    finished.close();
    finished.close();
    assertThat(second.claim("it's a job")).isPresent();
    assertThat(finished.isHeld()).isFalse();
    assertThat(interrupted.isHeld()).isTrue();
    assertThat(second.claim("another")).isEmpty();

    relay.cut();
    relay.mend();
    Eventually.passes(() -> assertThat(second.claim("another")).isPresent());
    assertThat(interrupted.isHeld()).isFalse();
    assertThat(first.claim("another")).isEmpty();
  }

  @Test
  void aClaimOutlastsItsHoldersIdlenessButNotItsFreezing() {
    Map<String, String> settings = new HashMap<>(database.through(relay).settings());
    settings.put("JOB_CLAIM_SECONDS", "4");
    Claim claim = open(settings).claim("job").orElseThrow();
    Catalog second = open(database);
    String outlasted =
        """
        SELECT pid FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE locktype = 'advisory' AND state_change > backend_start + INTERVAL '5 s'
        """;

    Eventually.passes(() -> assertThat(database.run(outlasted)).hasSize(1));
    assertThat(second.claim("job")).isEmpty();

    relay.freeze();
    Eventually.passes(() -> assertThat(second.claim("job")).isPresent());
    relay.mend();
    assertThat(claim.isHeld()).isFalse();
  }

  @Test
  void catalogsInTwoSchemasShareNeitherRowsNorLocks() {
    database.run("CREATE SCHEMA staging");
    Map<String, String> settings = new HashMap<>(database.settings());
    settings.merge("META_DB_URL", "?currentSchema=staging", String::concat);
    Catalog production = open(database);
    Catalog staging = open(settings);

    store(production, "f");

    assertThat(staging.load()).isEmpty();
    assertThat(production.claim("job")).isPresent();
    assertThat(staging.claim("job")).isPresent();
  }

  @Test
  void anOutageOrAFreezeIsNamedAndPassesByItself() throws IOException {
    Catalog catalog = open(database.through(relay));
    String place = "PostgreSQL at 127.0.0.1:" + relay.port();

    relay.cut();
    assertThatThrownBy(() -> store(catalog, "f")).hasMessageContaining(place);
    relay.mend();
    store(catalog, "g");

    relay.freeze();
    assertThatThrownBy(catalog::lockChanges).hasMessageContainingAll(place, "does not answer");
    relay.mend();
    Eventually.passes(() -> catalog.lockChanges().close());

    assertThat(catalog.load()).hasSize(1);
  }

  @Test
  void textThatPostgresCannotKeepFailsAloneAndIsNotQuoted() {
    Catalog catalog = open(database);
    Definition table =
        new Definition(new Key(Kind.TABLE, "default", "t"), List.of("hunter2 \0"), "");

    assertThatThrownBy(() -> catalog.store(List.of(table), List.of()))
        .hasMessageContaining("0x00")
        .hasMessageNotContaining("hunter2");
    store(catalog, "茶");

    assertThat(catalog.load()).singleElement().asString().contains("function 茶");
  }

  @Test
  void aWrongPasswordIsNotRepeated() {
    Map<String, String> settings = new HashMap<>(database.settings());
    settings.merge("META_DB_URL", "?password=hunter2", String::concat);

    assertThatThrownBy(() -> open(settings))
        .hasMessageContaining("password authentication failed")
        .hasMessageNotContaining("hunter2");
  }

  private Catalog open(PostgresDatabase place) {
    return open(place.settings());
  }

  private Catalog open(Map<String, String> settings) {
    Catalog catalog = new DatabaseCatalogStore().open(Settings.of(settings));
    synchronized (opened) {
      opened.add(catalog);
    }
    return catalog;
  }

  private static void store(Catalog catalog, String function) {
    catalog.store(
        List.of(new Definition(new Key(Kind.SQL_FUNCTION, "", function), List.of("RETURN"), "")),
        List.of());
  }
}
