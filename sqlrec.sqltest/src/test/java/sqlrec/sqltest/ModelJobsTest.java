package sqlrec.sqltest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Role;
import sqlrec.api.model.JobStatus;

class ModelJobsTest extends ModelFixture {
  private static final String TRAIN = "TRAIN MODEL m CHECKPOINT = 'c' ON t";
  private static final String C = "MODEL m CHECKPOINT = 'c'";

  @Test
  void aModelIsTrainedOnTheRowsThatItsWhereKeepsThenExportedAndServed() {
    List<String> progress = new ArrayList<>();
    String train = TRAIN + " WHERE note <> 'b' WITH (factor = 2, shape = 'b', 'token' = 'hush')";
    client.session().execute(SqlText.of(train), progress::add);
    client.runScript(
        """
        EXPORT MODEL m CHECKPOINT 'C ';
        CREATE SERVICE s ON MODEL m CHECKPOINT = 'c_export';
        CREATE TABLE seen (x DOUBLE, label INT)
        WITH ('connector' = 'filesystem', 'format' = 'parquet', 'path' = '%s/models/m/c/rows.parquet')
        """
            .formatted(folder));

    assertThat(String.join("\n", progress))
        .matches("Wrote 2 rows of training data\ntrain runs as process \\d+\nMetrics: auc=0.75");
    assertThat(client.rows("SELECT * FROM seen")).hasToString("[[1.0, 0], [3.0, 1]]");
    assertThat(folder.resolve("models/m/c/pipeline.config"))
        .content()
        .contains("\"format\":1", "\"shape\":\"a\"", "\"factor\":\"2\"", "\"type\":\"test.scale\"");
    assertThat(column("DESCRIBE " + C, 0)).containsExactly(train.replace("hush", "******"));
    assertThat(folder.resolve("jobs")).isEmptyDirectory();
    assertThat(folder.resolve("models/m").toFile().list()).containsOnly("c", "c_export");

    restart();

    assertThat(column("CALL call_service('S', t)", 3)).containsExactly(2.0, 4.0, 6.0);
    assertThat(column("SHOW CHECKPOINTS m", 0)).containsExactly("c", "c_export");
    assertThat(described(C))
        .containsEntry("Status:", "succeeded")
        .containsEntry("Checkpoint Type:", "origin")
        .containsEntry("Metric auc:", "0.75");
    refuses("CREATE SERVICE s ON MODEL m CHECKPOINT = 'c'", "is no export");
    refuses("EXPORT " + C, "checkpoint `c_export` of model `m` is used by service `s`");
    refuses(TRAIN + " FROM 'c'", "would replace its own base");
    refuses("TRAIN MODEL m CHECKPOINT = 'c/inner' ON t", "would share its folder");
    client.execute("TRAIN MODEL m CHECKPOINT = 'next' FROM t FROM 'c'");
    assertThat(folder.resolve("models/m/next/pipeline.config"))
        .content()
        .contains("\"base\":\"" + folder.resolve("models/m/c") + "\"");
  }

  @Test
  void anExportWithPartsMakesACheckpointOfEach() {
    client.runScript(
        """
        CREATE MODEL two (x DOUBLE) WITH ('model' = 'towers', 'factor' = '3');
        TRAIN MODEL two CHECKPOINT = 'c' ON t; EXPORT MODEL two CHECKPOINT = 'c' ON t;
        CREATE SERVICE s ON MODEL two CHECKPOINT = 'c_export/user';
        ALTER MODEL two DROP CHECKPOINT = 'c_export/item'
        """);

    assertThat(column("SHOW CHECKPOINTS two", 0)).containsExactly("c", "c_export/user");
    assertThat(column("CALL call_service('s', t)", 3)).containsExactly(3.0, 6.0, 9.0);
    assertThat(described("MODEL two CHECKPOINT = 'c_export/user'")).containsKey("Metric auc:");
    refuses("DROP MODEL two", "model `two` is used by service `s`");
    client.runScript("DROP SERVICE s; DROP MODEL two; DROP MODEL IF EXISTS two");
    assertThat(folder.resolve("models/two")).doesNotExist();
    assertThat(column("SHOW MODELS", 0)).containsExactly("m");
  }

  @Test
  void aModelThatTrainsOnSeveralNodesIsExportedOnOne() {
    client.execute("CREATE MODEL n (x DOUBLE) WITH ('model' = 'scale', 'nodes' = '2')");
    refuses("TRAIN MODEL n CHECKPOINT = 'c' ON t", "2 nodes needs a cluster");

    client.runScript(
        "TRAIN MODEL n CHECKPOINT = 'c' ON t WITH ('nodes' = '1'); EXPORT MODEL n CHECKPOINT = 'c'");

    assertThat(described("MODEL n CHECKPOINT = 'c_export'")).containsEntry("Status:", "succeeded");
  }

  @Test
  void aJobGoesOnWithNoClientAndAcrossARestart() throws IOException {
    settings.put("SQL_SYNC_EXECUTE_TIMEOUT", "0");
    restart();
    refuses(gated(), "SQL_SYNC_EXECUTE_TIMEOUT", "the job goes on");

    restart();
    refuses(gated(), "the job goes on");
    refuses("EXPORT " + C, "is still being made");
    assertThat(folder.resolve("jobs").toFile().list()).hasSize(1);
    Files.createFile(folder.resolve("gate"));

    eventually(() -> assertThat(described(C)).containsEntry("Status:", "succeeded"));
  }

  @Test
  void aJobThatWaitsHoldsNoGenerationAndEndsWhenItsCheckpointIsDropped() throws Exception {
    CompletableFuture<ProcessHandle> trainer = new CompletableFuture<>();
    CompletableFuture<?> waiting = trainInBackground(trainer);
    ProcessHandle process = trainer.get();

    eventually(() -> assertThat(client.rows("SHOW GENERATIONS")).hasSize(1));
    client.execute("ALTER MODEL m DROP CHECKPOINT = 'c'");

    assertThatThrownBy(waiting::join).hasMessageContaining("was dropped before its job ended");
    assertThat(process.info().command()).isEmpty();
    assertThat(folder.resolve("models/m")).isEmptyDirectory();
    assertThat(folder.resolve("jobs")).isEmptyDirectory();
  }

  @Test
  void aJobTooManyForTheMachineIsRefusedAndReplacesNothingEvenAfterARestart() throws IOException {
    settings.put("MAX_LOCAL_JOBS", "1");
    checkpoint("old", "2");
    CompletableFuture<ProcessHandle> trainer = new CompletableFuture<>();
    CompletableFuture<?> _ = trainInBackground(trainer);
    trainer.join();
    restart();
    String again = "IMPORT MODEL m CHECKPOINT = 'old' FROM '" + folder.resolve("imported") + "'";

    refuses(again, "at most 1 model job at once (MAX_LOCAL_JOBS)", "checkpoint `c` of model `m`");
    assertThat(folder.resolve("models/m/old/factor")).hasContent("2");

    CompletableFuture<String> firstLine = new CompletableFuture<>();
    CompletableFuture<?> joined = inBackground(engine, gated(), firstLine::complete);
    assertThat(firstLine.join()).startsWith("Waiting for");
    Files.createFile(folder.resolve("gate"));
    joined.join();
    client.execute(again);
  }

  @Test
  void aJobWhoseDataIsBeingWrittenCountsAndOneInAClusterDoesNot() {
    settings.put("MAX_LOCAL_JOBS", "1");
    restart();
    client.execute("CREATE TABLE slow (x DOUBLE, label INT) WITH ('connector' = 'stalling')");
    CompletableFuture<?> slow = inBackground(engine, "TRAIN " + C + " ON slow", _ -> {});
    stalling.scanning.join();
    String second = "TRAIN MODEL m CHECKPOINT = 'd' ON t";

    refuses(second, "MAX_LOCAL_JOBS");

    StubCluster cluster = new StubCluster();
    cluster.state = JobStatus.State.SUCCEEDED;
    platforms.addFirst(cluster);
    client.execute(second);
    stalling.gate.complete(null);
    slow.join();
  }

  @Test
  void aJobThatOverrunsIsStoppedAndFailsThoughItsEngineHasRestarted() {
    CompletableFuture<ProcessHandle> trainer = new CompletableFuture<>();
    CompletableFuture<?> _ = trainInBackground(trainer);
    ProcessHandle process = trainer.join();

    settings.put("JOB_TIMEOUT_SECONDS", "1");
    restart();

    eventually(
        () ->
            assertThat(described(C))
                .containsEntry("Status:", "failed")
                .containsEntry("Failure:", "its job was stopped after 1 s (JOB_TIMEOUT_SECONDS)"));
    assertThat(process.info().command()).isEmpty();
    assertThat(folder.resolve("jobs")).isEmptyDirectory();
  }

  @Test
  void theTimeOfAJobCountsInAClusterAndWhileItsDataIsWritten() {
    StubCluster cluster = new StubCluster();
    platforms.addFirst(cluster);
    client.execute("CREATE TABLE slow (x DOUBLE, label INT) WITH ('connector' = 'stalling')");
    CompletableFuture<?> _ = inBackground(engine, "TRAIN MODEL m CHECKPOINT = 'd' ON t", _ -> {});
    eventually(() -> assertThat(cluster.looks).hasPositiveValue());
    settings.put("JOB_TIMEOUT_SECONDS", "1");
    restart();

    CompletableFuture<?> slow = inBackground(engine, "TRAIN " + C + " ON slow", _ -> {});
    eventually(() -> assertThat(column("SHOW CHECKPOINTS m", 0)).contains("c"));
    eventually(() -> assertThat(described(C)).containsEntry("Status:", "failed"));
    stalling.gate.complete(null);

    assertThatThrownBy(slow::join).hasMessageContaining("JOB_TIMEOUT_SECONDS");
    eventually(() -> assertThat(cluster.events).containsExactly("start m-d", "remove job m-d"));
  }

  @ParameterizedTest
  @CsvSource({"false, killed by signal 9", "true, its process has gone"})
  void aKilledJobFailsWithItsLastLines(boolean supervisor, String cause) throws Exception {
    CompletableFuture<ProcessHandle> trainer = new CompletableFuture<>();
    CompletableFuture<?> waiting = trainInBackground(trainer);

    (supervisor ? trainer.get().parent().orElseThrow() : trainer.get()).destroyForcibly();

    assertThatThrownBy(waiting::join).hasMessageContainingAll(cause, "train runs as process");
    assertThat(described(C)).containsEntry("Status:", "failed");
    assertThat(trainer.get().info().command()).isEmpty();
  }

  @Test
  void badTrainingDataFailsTheCheckpointWithTheCause() {
    client.execute("CACHE TABLE words AS SELECT note AS x, label FROM t");
    Map.of(
            TRAIN + " WHERE x > 9",
            "gives no rows",
            "TRAIN " + C + " ON words",
            "column `x`: ",
            TRAIN + " WITH ('refuse' = 'the label is constant')",
            "the trainer exited with status 1: the label is constant")
        .forEach(
            (statement, cause) -> {
              refuses(statement, "checkpoint `c` of model `m` failed", cause);
              assertThat(described(C)).containsEntry("Status:", "failed");
              assertThat((String) described(C).get("Failure:")).contains(cause);
            });
    refuses("EXPORT " + C, "has failed");
  }

  @Test
  void aJobThatEndsWellAndWritesNothingFails() {
    refuses(TRAIN + " WITH ('idle' = 'yes')", "the job left nothing in");

    assertThat(described(C)).containsEntry("Status:", "failed");
  }

  @Test
  void aStatementThatMakesNoSenseBeginsNoCheckpoint() {
    client.execute("CACHE TABLE unlabelled AS SELECT x FROM t");
    refuses("TRAIN " + C + " ON unlabelled", "no column `label`");
    refuses("TRAIN " + C + " ON nowhere", "nowhere");
    refuses(TRAIN + " WHERE nope = 1", "line 1, column 43", "nope");
    refuses(TRAIN + " FROM 'none'", "no checkpoint `none` of model `m`");
    refuses("IMPORT " + C + " FROM '" + folder + "/absent'", "cannot read");
    for (String name : List.of("../c", "/c", "a/../../c", "..", "", "a//b", ".data-1", "a\\b")) {
      refuses("TRAIN MODEL m CHECKPOINT = '" + name + "' ON t", "cannot name a checkpoint");
    }
    assertThat(client.rows("SHOW CHECKPOINTS m")).isEmpty();
    assertThat(folder.resolve("models")).doesNotExist();
  }

  @Test
  void anImportDoesNotReplaceTheFolderThatHoldsItsFile() throws IOException {
    Path file = Files.createDirectories(folder.resolve("models/m/c")).resolve("only-copy");
    Files.writeString(file, "2");
    Files.createSymbolicLink(folder.resolve("latest"), file);
    Files.createSymbolicLink(folder.resolve("shelf"), folder.resolve("models"));

    for (String path : List.of("models/m/c/only-copy", "latest", "shelf/m/c/only-copy")) {
      refuses("IMPORT " + C + " FROM '" + folder.resolve(path) + "'", "that it would replace");
    }

    assertThat(file).hasContent("2");
  }

  @Test
  void aJobFailsIfANewerReleaseWroteItsFolder() throws IOException {
    settings.put("SQL_SYNC_EXECUTE_TIMEOUT", "0");
    restart();
    refuses(gated(), "the job goes on");
    Path format;
    try (Stream<Path> jobs = Files.list(folder.resolve("jobs"))) {
      format = jobs.findFirst().orElseThrow().resolve("format");
    }
    assertThat(format).hasContent("1");

    Files.writeString(format, "2");

    eventually(
        () -> assertThat(described(C).get("Failure:")).asString().contains("a newer release"));
    client.execute("DROP MODEL m");
  }

  @Test
  void aModelNeedsATypeAndAFolderOfItsOwn() throws IOException {
    Files.createDirectories(folder.resolve("models/taken"));
    refuses("CREATE MODEL m WITH ('model' = 'scale')", "model `m` exists already");
    refuses("CREATE MODEL n", "'model' must name one of these types: external, test.scale");
    refuses("CREATE MODEL n WITH ('model' = 'forest')", "no model type `forest`");
    refuses("CREATE MODEL n (Y INT) WITH ('model' = 'scale')", "`y` is an output");
    refuses("CREATE MODEL taken WITH ('model' = 'scale')", "models/taken, exists already");
    refuses("CREATE MODEL `../n` WITH ('model' = 'scale')", "cannot name a model");
    refuses(
        "CREATE MODEL n WITH ('model' = 'scale', 'MODEL_PATH' = '" + folder + "/models/m/n')",
        "overlaps that of model `m`");
    client.execute("CREATE MODEL IF NOT EXISTS m");
    assertThat((String) column("DESCRIBE MODEL m", 0).getFirst())
        .startsWith("CREATE MODEL `m` (\n  `x` DOUBLE\n)")
        .contains("'MODEL_PATH' = '" + folder.resolve("models/m") + "'");
    assertThat(column("DESC FORMATTED MODEL m", 0))
        .hasToString(
            "[# Model Information, Model Name:, Created At:, Updated At:, , # Input Fields, Name, x, ,"
                + " # Output Fields, Name, y, , # Model Parameters, Key, model, label_columns, shape, MODEL_PATH]");
  }

  @Test
  void aDeveloperTrainsButChoosesNoPathOrImage() {
    client = engine.connect(new Caller("dev", Role.DEVELOPER, Set.of()));
    client.runScript(
        """
        CACHE TABLE t AS SELECT 1 AS x; CREATE MODEL n (x DOUBLE) WITH ('model' = 'scale');
        TRAIN MODEL n CHECKPOINT = 'c' ON t; EXPORT MODEL n CHECKPOINT = 'c';
        CREATE SERVICE s ON MODEL n CHECKPOINT = 'c_export'
        """);
    for (String option :
        List.of("MODEL_PATH", "image", "NAMESPACE", "kubernetes.env.A", "server_path", "gate")) {
      String given = "'" + option + "' = '" + folder + "/elsewhere')";
      refuses("CREATE MODEL o WITH ('model' = 'scale', " + given, "needs the role `admin`");
      refuses("TRAIN MODEL n CHECKPOINT = 'd' ON t WITH (" + given, "needs the role `admin`");
      refuses("CREATE SERVICE s ON MODEL n CHECKPOINT 'c_export' WITH (" + given, "role `admin`");
    }
  }

  @Test
  void aDeveloperAsksForNoMoreOfTheMachineThanTheTypeOrAnAdminAllows() {
    client.execute("CREATE MODEL large (x DOUBLE) WITH ('model' = 'scale', 'size' = '11')");
    client = engine.connect(new Caller("dev", Role.DEVELOPER, Set.of()));
    client.execute("CACHE TABLE t AS SELECT 1 AS x, 1 AS label");

    refuses(
        "CREATE MODEL n WITH ('model' = 'scale', 'size' = '11')",
        "'size' = '11', which is more than 10, needs the role `admin`");
    refuses(TRAIN + " WITH ('size' = '11')", "needs the role `admin`");
    refuses("TRAIN MODEL large CHECKPOINT = 'c' ON t WITH ('size' = '12')", "role `admin`");
    assertThat(client.rows("SHOW CHECKPOINTS m")).isEmpty();
    client.execute("TRAIN MODEL large CHECKPOINT = 'c' ON t");
  }

  @Test
  void filesThatNoJobOfTheModelMadeAreNeitherReplacedNorDropped() throws IOException {
    Path theirs = Files.createDirectories(folder.resolve("models/m/c")).resolve("theirs");
    Files.writeString(theirs, "kept");
    List<String> progress = new ArrayList<>();

    refuses(TRAIN, "models/m/c exists, and is no checkpoint of model `m`");
    checkpoint("nested/own", "2");
    client.session().execute(SqlText.of("DROP MODEL m"), progress::add);

    assertThat(theirs).hasContent("kept");
    assertThat(folder.resolve("models/m").toFile().list()).containsOnly("c");
    assertThat(progress).singleElement().asString().endsWith("stays, since it holds other files");
  }

  @Test
  void aModelThatIsDroppedWhileItsTrainingDataIsWrittenLeavesNothingAndStartsNoJob() {
    StubCluster cluster = new StubCluster();
    platforms.addFirst(cluster);
    client.execute("CREATE TABLE slow (x DOUBLE, label INT) WITH ('connector' = 'stalling')");
    CompletableFuture<?> training = inBackground(engine, "TRAIN " + C + " ON slow", _ -> {});
    stalling.scanning.join();

    client.execute("DROP MODEL m");
    stalling.gate.complete(null);

    assertThatThrownBy(training::join).hasMessageContaining("was dropped before its job ended");
    assertThat(cluster.events).isEmpty();
    assertThat(folder.resolve("models/m")).doesNotExist();
    client.execute("CREATE MODEL m (x DOUBLE) WITH ('model' = 'scale')");
  }

  @Test
  void aClusterThatIsGoneKeepsNoCheckpointFromBeingDroppedOrTrainedAgain() {
    StubCluster cluster = new StubCluster();
    platforms.addFirst(cluster);
    cluster.state = JobStatus.State.FAILED;
    refuses(TRAIN, "it crashed");
    refuses("TRAIN MODEL m CHECKPOINT = 'd' ON t", "it crashed");
    List<String> progress = new ArrayList<>();

    cluster.isReachable = false;
    client.session().execute(SqlText.of("ALTER MODEL m DROP CHECKPOINT = 'd'"), progress::add);
    platforms.remove(cluster);
    client.execute(TRAIN);

    assertThat(progress).containsExactly("Any objects of the job stay: cannot reach the cluster");
    assertThat(column("SHOW CHECKPOINTS m", 0)).containsExactly("c");
    assertThat(described(C)).containsEntry("Status:", "succeeded");
  }

  @Test
  void aFolderOnAnUnknownFileSystemIsRefused() {
    refuses(
        "CREATE MODEL o WITH ('model' = 'scale', 'MODEL_PATH' = 's3://bucket/o')",
        "s3: is not supported");
  }

  private CompletableFuture<?> trainInBackground(CompletableFuture<ProcessHandle> trainer) {
    return inBackground(engine, gated(), finding(trainer))
        .whenComplete((_, failure) -> trainer.completeExceptionally(failure));
  }
}
