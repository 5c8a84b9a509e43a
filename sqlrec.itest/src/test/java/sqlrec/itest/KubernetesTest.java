package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.testkit.server.TestServer;

/** The packed product against a real API server, with only the rights that the chart gives. */
@Tag("heavy")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KubernetesTest {
  private static final String NAMESPACE = "shop";
  private static final ConditionFactory SOON =
      await().atMost(Duration.ofMinutes(3)).pollInterval(Duration.ofMillis(300));

  private ControlPlane cluster;
  private KubernetesClient admin;
  private Kubelet kubelet;
  private Shell shell;
  private Server server;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    cluster = new ControlPlane(folder.resolve("cluster"));
    admin = cluster.admin();
    admin
        .resource(
            new NamespaceBuilder().withNewMetadata().withName(NAMESPACE).endMetadata().build())
        .create();
    String role =
        new Chart(Shell.in(folder))
            .run("template sqlrec", Chart.TRIAL, "-n", NAMESPACE, "-s", "templates/role.yaml");
    admin.resourceList(role).create();
    kubelet =
        new Kubelet(
            admin,
            NAMESPACE,
            folder.resolve("node"),
            Map.of("gbdt", Clicks.python(), "tzrec", Clicks.python("TORCH_PYTHON")));
    shell =
        Shell.in(folder)
            .with("KUBECONFIG", cluster.kubeconfig("engine").toString())
            .with("NAMESPACE", NAMESPACE)
            .with("CLIENT_DIR", folder.resolve("data").toString())
            .with("CLIENT_PVC_NAME", "models")
            .with("COMPLETION_CHECK_CACHE_INTERVAL", "300")
            .with(
                "SQLREC_JAVA_OPTS",
                "-XX:TieredStopAtLevel=1 -Dhttp.proxyHost=%s -Dhttp.proxyPort=%d"
                    .formatted(TestServer.LOOPBACK, kubelet.proxyPort()));
    server = new Server(shell);
    Clicks.createViews(shell, server);
  }

  @AfterEach
  void dropsLeaveNothingBehind() throws Exception {
    server.run("DROP SERVICE IF EXISTS Click_Scores;\nDROP MODEL IF EXISTS ranker");
    SOON.untilAsserted(() -> assertThat(objects()).isEmpty());
    SOON.until(kubelet::isIdle);
  }

  @AfterAll
  void stop() throws Exception {
    try (AutoCloseable _ = cluster;
        AutoCloseable _ = kubelet;
        AutoCloseable _ = server) {
      // Each that was started is closed, the last one first.
    }
  }

  @Test
  void jobsMakeACheckpointThatADeploymentServesAndABadOneDoesNotReplace() throws Exception {
    String answer =
        server.run(
            Clicks.createModel("ranker", "lightgbm")
                + "TRAIN MODEL ranker CHECKPOINT = 'v1' ON views;\nEXPORT MODEL ranker CHECKPOINT = 'v1'");
    assertThat(answer).containsOnlyOnce("iteration 60 of 60").contains("validation_auc");
    SOON.untilAsserted(() -> assertThat(objects()).isEmpty());

    String create = "CREATE SERVICE Click_Scores ON MODEL ranker CHECKPOINT = 'v1_export'";
    assertThat(server.run(create + " WITH ('replicas' = '2', 'pod_memory_limit' = '3Gi')"))
        .contains("2 of 2 replicas are ready");
    double[] served = Clicks.assertLearned(server, "click_scores");
    Deployment deployment = deployment();
    Container container = deployment.getSpec().getTemplate().getSpec().getContainers().getFirst();
    assertThat(container.getImage()).matches("sqlrec/gbdt:[0-9.]+-cpu");
    assertThat(container.getCommand()).containsSequence("--drain-seconds", "5");
    assertThat(container.getResources().getLimits()).containsOnlyKeys("memory");
    assertThat(container.getResources().getRequests()).containsEntry("memory", new Quantity("2Gi"));
    assertThat(container.getVolumeMounts().getFirst().getMountPath())
        .isEqualTo(shell.settings().get("CLIENT_DIR"));
    assertThat(deployment.getMetadata().getManagedFields())
        .anyMatch(by -> by.getManager().equals("sqlrec") && by.getOperation().equals("Apply"));

    Path model = shell.folder().resolve("data/models/ranker/v1_export/model.onnx");
    byte[] whole = Files.readAllBytes(model);
    Files.writeString(model, "not a model");
    assertThat(server.attempt(create)).contains("did not become ready", "model.onnx");
    assertThat(deployment().getSpec()).isEqualTo(deployment.getSpec());
    assertThat(Clicks.assertLearned(server, "click_scores")).isEqualTo(served);

    Files.write(model, whole);
    assertThat(server.attempt(create.replace("Click_Scores", "click__scores")))
        .contains("belongs to service `click_scores`");
    server.run(create);
    assertThat(deployment().getStatus().getReplicas()).isOne();
    assertThat(Clicks.assertLearned(server, "click_scores")).isEqualTo(served);

    server.run(create + " WITH ('scoring' = 'in_process')");
    SOON.untilAsserted(() -> assertThat(objects()).isEmpty());
    Clicks.assertLearned(server, "click_scores");
  }

  @Test
  void aNeuralModelsIndexedJobLearnsAndARolloutThatFailsAfterACrashGoesBackAllTheWay()
      throws Exception {
    server.run(
        """
        CREATE MODEL ranker (price DOUBLE, city STRING) WITH ('model' = 'wide_and_deep',
          'label_columns' = 'clicked', 'num_buckets' = '1000', 'hidden_units' = '32,16',
          'batch_size' = '64', 'num_epochs' = '12', 'sparse_lr' = '0.01', 'dense_lr' = '0.003');
        TRAIN MODEL ranker CHECKPOINT = 'v1' ON views;
        EXPORT MODEL ranker CHECKPOINT = 'v1';
        CREATE SERVICE click_scores ON MODEL ranker CHECKPOINT = 'v1_export'""");
    double[] served = Clicks.assertLearned(server, "click_scores");
    Deployment before = deployment();
    assertThat(before.getSpec().getTemplate().getSpec().getContainers().getFirst().getImage())
        .startsWith("sqlrec/tzrec:");

    restart(shell.with("SQL_SYNC_EXECUTE_TIMEOUT", "1"));
    String create = "CREATE SERVICE click_scores ON MODEL ranker CHECKPOINT = 'v1_export'";
    assertThat(server.attempt(create + " WITH ('kubernetes.node.selector.pool' = 'none')"))
        .contains("the service goes live once it is ready");
    SOON.until(() -> !deployment().getSpec().equals(before.getSpec()));
    server.kill();
    Deployment halfway = deployment();
    Files.writeString(
        shell.folder().resolve("data/models/ranker/v1_export/model.onnx"), "not a model");
    server = new Server(shell);
    SOON.until(() -> !deployment().getSpec().equals(halfway.getSpec()));
    kubelet.takeEveryPod(true);

    SOON.until(() -> deployment().getSpec().equals(before.getSpec()));
    kubelet.takeEveryPod(false);
    assertThat(Clicks.assertLearned(server, "click_scores")).isEqualTo(served);
    SOON.until(() -> !server.attempt("DROP SERVICE click_scores").contains("being rolled out"));
  }

  @Test
  void aJobThatFailsTwiceIsReportedWithItsLastLinesAndStays() throws Exception {
    server.run(Clicks.createModel("ranker", "lightgbm"));
    assertThat(server.attempt("TRAIN MODEL ranker CHECKPOINT = 'flat' ON views WHERE clicked = 1"))
        .contains("ended with status 1", "label `clicked` is constant");
    assertThat(server.run("DESCRIBE FORMATTED MODEL ranker CHECKPOINT = 'flat'"))
        .contains("failed");
    assertThat(objects()).contains("ConfigMap ranker-flat-cm", "Job ranker-flat-job");
    assertThat(job("ranker-flat-job").getStatus().getFailed()).isEqualTo(2);

    assertThat(
            server.attempt(
                "TRAIN MODEL ranker CHECKPOINT = 'flat' ON views WITH ('image' = 'No Image')"))
        .contains("cannot start (InvalidImageName)");
    assertThat(job("ranker-flat-job").getSpec().getSuspend()).isTrue();
  }

  @Test
  void whatKubernetesRefusesOrOthersOwnIsReported() throws Exception {
    server.run(Clicks.createModel("ranker", "lightgbm"));
    String train = "TRAIN MODEL ranker CHECKPOINT = 'v1' ON views";
    assertThat(server.attempt(train + " WITH ('NAMESPACE' = 'default')"))
        .contains("Kubernetes refused", "forbidden");
    assertThat(server.attempt(train + " WITH ('pod_memory_limit' = '1Mi')"))
        .contains("Kubernetes refused", "memory limit");
    assertThat(objects()).isEmpty();

    HasMetadata theirs =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withName("ranker-v1-cm")
            .withNamespace(NAMESPACE)
            .endMetadata()
            .build();
    admin.resource(theirs).create();
    assertThat(server.attempt(train)).contains("ConfigMap ranker-v1-cm", "was not made by SQLRec");
    assertThat(admin.resource(theirs).delete()).hasSize(1);
  }

  @Test
  void aJobOutlivesTheEngineAndAnIndexedOneHasItsNodes() throws Exception {
    restart(shell.with("SQL_SYNC_EXECUTE_TIMEOUT", "1"));
    String checkpoint = "A long, long name".repeat(4);
    server.run(
        "CREATE MODEL ranker (city STRING) WITH ('model' = 'wide_and_deep', 'label_columns' = 'clicked')");
    String answer =
        server.attempt(
            """
        TRAIN MODEL ranker CHECKPOINT = '%s' ON views
        WITH ('nnodes' = '2', 'kubernetes.node.selector.pool' = 'gpu', 'kubernetes.env.PRICE' = '$(5)')"""
                .formatted(checkpoint));
    assertThat(answer).contains("the job goes on");
    SOON.until(() -> admin.pods().inNamespace(NAMESPACE).list().getItems().size() == 2);
    Job job = admin.batch().v1().jobs().inNamespace(NAMESPACE).list().getItems().getFirst();
    String headless = job.getSpec().getTemplate().getSpec().getSubdomain();
    assertThat(headless).startsWith("ranker-a-long-long-name").endsWith("-job-headless");
    assertThat(
            admin
                .services()
                .inNamespace(NAMESPACE)
                .withName(headless)
                .require()
                .getSpec()
                .getClusterIP())
        .isEqualTo("None");
    assertThat(job.getSpec().getTemplate().getSpec().getContainers().getFirst().getEnv())
        .map(variable -> variable.getName() + "=" + variable.getValue())
        .contains("MASTER_ADDR=" + job.getMetadata().getName() + "-0." + headless, "PRICE=$$(5)");

    restart(shell);
    String describe = "DESCRIBE FORMATTED MODEL ranker CHECKPOINT = '" + checkpoint + "'";
    assertThat(server.run(describe)).contains("\"created\"");
    admin.resource(job).delete();
    SOON.untilAsserted(() -> assertThat(server.run(describe)).contains("has been deleted"));
  }

  private void restart(Shell with) throws IOException {
    server.close();
    server = new Server(with);
  }

  private Deployment deployment() {
    return admin.apps().deployments().inNamespace(NAMESPACE).withName("click-scores").require();
  }

  private Job job(String name) {
    return admin.batch().v1().jobs().inNamespace(NAMESPACE).withName(name).require();
  }

  private List<String> objects() {
    return Stream.of(
            admin.configMaps().inNamespace(NAMESPACE).list().getItems(),
            admin.services().inNamespace(NAMESPACE).list().getItems(),
            admin.pods().inNamespace(NAMESPACE).list().getItems(),
            admin.batch().v1().jobs().inNamespace(NAMESPACE).list().getItems(),
            admin.apps().replicaSets().inNamespace(NAMESPACE).list().getItems(),
            admin.apps().deployments().inNamespace(NAMESPACE).list().getItems())
        .<HasMetadata>flatMap(List::stream)
        .map(object -> object.getKind() + " " + object.getMetadata().getName())
        .toList();
  }
}
