package sqlrec.itest;

import static sqlrec.testkit.server.TestServer.LOOPBACK;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import sqlrec.testkit.server.TestServer;

/**
 * Plays a node: it runs each pod's own command as a process, reports its status, serves its log,
 * and as an HTTP proxy leads a Service's address to a ready pod. A container's port and its
 * ConfigMap's path become ones of this machine.
 */
final class Kubelet implements AutoCloseable {
  private static final String NODE = "test";
  private static final String PASSWORD = "only-for-tests";

  private final KubernetesClient client;
  private final String namespace;
  private final Path folder;
  private final Map<String, Path> pythons;
  private final Map<String, Running> running = new ConcurrentHashMap<>();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final HttpsServer logs = HttpsServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
  private final HttpServer proxy = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
  private final ScheduledExecutorService loop = Executors.newSingleThreadScheduledExecutor();

  private volatile boolean takesEveryPod;

  private record Running(Process process, int port, Path log) {}

  /**
   * It runs no pod that has a node selector. {@code pythons} has each model family's, for its
   * image.
   */
  Kubelet(KubernetesClient client, String namespace, Path folder, Map<String, Path> pythons)
      throws Exception {
    this.client = client;
    this.namespace = namespace;
    this.folder = Files.createDirectories(folder);
    this.pythons = pythons;
    logs.setHttpsConfigurator(new HttpsConfigurator(selfSigned()));
    logs.createContext(
        "/containerLogs/" + namespace,
        exchange -> {
          Running pod = running.get(exchange.getRequestURI().getPath().split("/")[3]);
          reply(exchange, 200, pod == null ? new byte[0] : Files.readAllBytes(pod.log));
        });
    logs.start();
    proxy.createContext("/", this::forward);
    proxy.start();
    client
        .resource(
            new NodeBuilder()
                .withNewMetadata()
                .withName(NODE)
                .endMetadata()
                .withNewStatus()
                .addNewAddress(LOOPBACK, "InternalIP")
                .withNewDaemonEndpoints()
                .withNewKubeletEndpoint(logs.getAddress().getPort())
                .endDaemonEndpoints()
                .endStatus()
                .build())
        .create();
    loop.scheduleWithFixedDelay(this::reconcile, 0, 300, TimeUnit.MILLISECONDS);
  }

  int proxyPort() {
    return proxy.getAddress().getPort();
  }

  /** Whether it runs those with a node selector too. */
  void takeEveryPod(boolean takes) {
    takesEveryPod = takes;
  }

  boolean isIdle() {
    return running.values().stream().noneMatch(pod -> pod.process.isAlive());
  }

  @Override
  public void close() {
    loop.close();
    running.values().forEach(pod -> pod.process.destroyForcibly().onExit().join());
    logs.stop(0);
    proxy.stop(0);
    http.close();
  }

  private void reconcile() {
    try {
      List<Pod> pods = client.pods().inNamespace(namespace).list().getItems();
      List<String> wanted = new ArrayList<>();
      for (Pod pod : pods) {
        if (pod.getMetadata().getDeletionTimestamp() == null) {
          wanted.add(pod.getMetadata().getName());
        }
      }
      running.forEach(
          (name, pod) -> {
            if (!wanted.contains(name)) {
              pod.process.destroyForcibly();
            }
          });
      for (Pod pod : pods) {
        if (pod.getMetadata().getDeletionTimestamp() != null) {
          client.resource(pod).withGracePeriod(0).delete();
        } else if (takesEveryPod || pod.getSpec().getNodeSelector().isEmpty()) {
          advance(pod);
        }
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      // Controllers change and delete pods between our read and our write all the time.
      if (!(e instanceof KubernetesClientException race
          && Set.of(404, 409).contains(race.getCode()))) {
        System.err.println("The kubelet will try again after " + e);
      }
    }
  }

  private void advance(Pod pod) throws IOException, InterruptedException {
    String name = pod.getMetadata().getName();
    if (pod.getSpec().getNodeName() == null) {
      BindingBuilder binding = new BindingBuilder().withNewMetadata().withName(name).endMetadata();
      client
          .bindings()
          .inNamespace(namespace)
          .resource(binding.withNewTarget().withKind("Node").withName(NODE).endTarget().build())
          .create();
      return;
    }
    Container container = pod.getSpec().getContainers().getFirst();
    if (!container.getImage().matches("[a-z0-9/]+:[\\w.-]+")) {
      ContainerStateBuilder waiting = new ContainerStateBuilder();
      report(
          pod,
          "Pending",
          false,
          waiting.withNewWaiting(container.getImage(), "InvalidImageName").build());
      return;
    }
    if (!running.containsKey(name)) {
      running.put(name, launch(pod, container));
    }
    Running process = running.get(name);
    if (process.process.isAlive()) {
      ContainerState state = new ContainerStateBuilder().withNewRunning().endRunning().build();
      report(pod, "Running", passesProbe(container, process.port), state);
      return;
    }
    int status = process.process.exitValue();
    boolean showsLog = "FallbackToLogsOnError".equals(container.getTerminationMessagePolicy());
    ContainerState state =
        new ContainerStateBuilder()
            .withNewTerminated()
            .withExitCode(status)
            .withReason(status == 0 ? "Completed" : "Error")
            .withMessage(status != 0 && showsLog ? Files.readString(process.log) : null)
            .endTerminated()
            .build();
    boolean restarts = !pod.getSpec().getRestartPolicy().equals("Never");
    report(pod, restarts ? "Running" : status == 0 ? "Succeeded" : "Failed", false, state);
  }

  private Running launch(Pod pod, Container container) throws IOException {
    Path home = Files.createDirectories(folder.resolve(pod.getMetadata().getName()));
    int port = TestServer.freePort();
    List<String> command = new ArrayList<>(container.getCommand());
    command.replaceAll(word -> word.equals("0.0.0.0") ? LOOPBACK : word.replace("$$", "$"));
    container
        .getPorts()
        .forEach(
            own ->
                command.replaceAll(
                    word -> word.equals("" + own.getContainerPort()) ? "" + port : word));
    for (VolumeMount mount : container.getVolumeMounts()) {
      for (Volume volume : pod.getSpec().getVolumes()) {
        if (volume.getName().equals(mount.getName()) && volume.getConfigMap() != null) {
          Map<String, String> files =
              client
                  .configMaps()
                  .inNamespace(namespace)
                  .withName(volume.getConfigMap().getName())
                  .require()
                  .getData();
          for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(home.resolve(file.getKey()), file.getValue());
          }
          command.replaceAll(word -> word.replace(mount.getMountPath() + "/", home + "/"));
        }
      }
    }
    ProcessBuilder process = new ProcessBuilder(command).directory(home.toFile());
    Map<String, String> variables = process.environment();
    String family = container.getImage().replaceAll("^sqlrec/|:.*", "");
    variables.put("PATH", pythons.get(family).getParent() + ":" + variables.get("PATH"));
    variables.put(
        "PYTHONPATH",
        Installation.HOME
            .resolve("sqlrec.model." + family + "/src/main/resources/python")
            .toString());
    String index =
        pod.getMetadata().getAnnotations().get("batch.kubernetes.io/job-completion-index");
    // The one variable that refers to a field is an indexed pod's number.
    container
        .getEnv()
        .forEach(
            each ->
                variables.put(
                    each.getName(), each.getValueFrom() == null ? each.getValue() : index));
    Path log = home.resolve("log");
    return new Running(
        process.redirectErrorStream(true).redirectOutput(log.toFile()).start(), port, log);
  }

  private boolean passesProbe(Container container, int port) throws InterruptedException {
    if (container.getReadinessProbe() == null) {
      return true;
    }
    URI probe = at(port, container.getReadinessProbe().getHttpGet().getPath());
    try {
      return http.send(
                  HttpRequest.newBuilder(probe).build(), HttpResponse.BodyHandlers.discarding())
              .statusCode()
          == 200;
    } catch (IOException notYet) {
      return false;
    }
  }

  private void report(Pod pod, String phase, boolean isReady, ContainerState state) {
    Container container = pod.getSpec().getContainers().getFirst();
    Pod updated =
        new PodBuilder(pod)
            .editStatus()
            .withPhase(phase)
            .withConditions()
            .addNewCondition()
            .withType("Ready")
            .withStatus(isReady ? "True" : "False")
            .endCondition()
            .withContainerStatuses()
            .addNewContainerStatus()
            .withName(container.getName())
            .withImage(container.getImage())
            .withImageID("")
            .withRestartCount(0)
            .withReady(isReady)
            .withState(state)
            .endContainerStatus()
            .endStatus()
            .build();
    if (!updated.equals(pod)) {
      client.resource(updated).updateStatus();
    }
  }

  private void forward(HttpExchange exchange) throws IOException {
    URI target = exchange.getRequestURI();
    String name = target.getHost().replace("." + namespace + ".svc.cluster.local", "");
    Service service = client.services().inNamespace(namespace).withName(name).require();
    Pod pod =
        client
            .pods()
            .inNamespace(namespace)
            .withLabels(service.getSpec().getSelector())
            .list()
            .getItems()
            .stream()
            .filter(
                each ->
                    each.getMetadata().getDeletionTimestamp() == null
                        && client.resource(each).isReady())
            .findAny()
            .orElseThrow();
    HttpRequest request =
        HttpRequest.newBuilder(at(running.get(pod.getMetadata().getName()).port, target.getPath()))
            .header("Content-Type", exchange.getRequestHeaders().getFirst("Content-Type"))
            .POST(HttpRequest.BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()))
            .build();
    HttpResponse<byte[]> answer =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).join();
    reply(exchange, answer.statusCode(), answer.body());
  }

  private static URI at(int port, String path) {
    return URI.create("http://" + LOOPBACK + ":" + port + path);
  }

  private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body);
    }
  }

  /** The API server does not check a kubelet's certificate. */
  private SSLContext selfSigned() throws Exception {
    Path keytool = Path.of(System.getProperty("java.home"), "bin", "keytool");
    Shell.in(folder)
        .run(
            keytool,
            ("-genkeypair -keyalg EC -dname CN=kubelet -keystore keys -storepass " + PASSWORD)
                .split(" "));
    char[] password = PASSWORD.toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(folder.resolve("keys").toFile(), password), password);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    return context;
  }
}
