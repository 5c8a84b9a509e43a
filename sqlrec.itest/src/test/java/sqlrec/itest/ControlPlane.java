package sqlrec.itest;

import static org.awaitility.Awaitility.await;
import static sqlrec.testkit.server.TestServer.LOOPBACK;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.IntFunction;
import sqlrec.testkit.server.TestServer;

/**
 * etcd, an API server and its controllers, on loopback. Its users are {@code admin}, and {@code
 * engine}, who is the chart's account in the namespace shop.
 */
final class ControlPlane implements AutoCloseable {
  private final Path folder;
  private final List<TestServer> servers = new ArrayList<>();
  private final String address;
  private final KubernetesClient admin;

  ControlPlane(Path folder) throws IOException, GeneralSecurityException {
    this.folder = Files.createDirectories(folder);
    byte[] key = KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded();
    Files.writeString(
        folder.resolve("accounts.key"),
        "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
            .formatted(Base64.getMimeEncoder().encodeToString(key)));
    Files.writeString(
        folder.resolve("tokens"),
        "admin,admin,1,system:masters\nengine,system:serviceaccount:shop:sqlrec,2\n");
    int peers = TestServer.freePort();
    try {
      String etcd =
          start(
              port ->
                  """
                  etcd --listen-client-urls=http://%1$s:%2$d --advertise-client-urls=http://%1$s:%2$d
                  --listen-peer-urls=http://%1$s:%3$d --initial-advertise-peer-urls=http://%1$s:%3$d
                  --initial-cluster=default=http://%1$s:%3$d"""
                      .formatted(LOOPBACK, port, peers),
              "ready to serve client requests");
      address =
          start(
              port ->
                  """
                  kube-apiserver --etcd-servers=http://%3$s --bind-address=%1$s --secure-port=%2$d
                  --advertise-address=%1$s --endpoint-reconciler-type=none --cert-dir=%4$s
                  --token-auth-file=%4$s/tokens --authorization-mode=RBAC
                  --service-account-key-file=%4$s/accounts.key --service-account-issuer=https://%1$s
                  --service-account-signing-key-file=%4$s/accounts.key
                  --service-cluster-ip-range=10.0.0.0/24 --disable-admission-plugins=ServiceAccount
                  --kubelet-preferred-address-types=InternalIP"""
                      .formatted(LOOPBACK, port, etcd, folder),
              "Serving securely on");
      Path kubeconfig = kubeconfig("admin");
      admin =
          new KubernetesClientBuilder()
              .withConfig(Config.fromKubeconfig(kubeconfig.toFile()))
              .build();
      await()
          .atMost(Duration.ofMinutes(3))
          .ignoreExceptions()
          .until(() -> "ok".equals(admin.raw("/readyz")));
      start(
          _ ->
              "kube-controller-manager --secure-port=0 --leader-elect=false --kubeconfig="
                  + kubeconfig
                  + " --controllers=job,deployment,replicaset,garbagecollector",
          "Started controller");
    } catch (IOException | RuntimeException e) {
      servers.reversed().forEach(TestServer::close);
      throw e;
    }
  }

  KubernetesClient admin() {
    return admin;
  }

  Path kubeconfig(String user) throws IOException {
    return Files.writeString(
        folder.resolve(user + ".kubeconfig"),
        """
        apiVersion: v1
        kind: Config
        current-context: test
        contexts: [{name: test, context: {cluster: test, user: test}}]
        clusters: [{name: test, cluster: {server: "https://%s", certificate-authority: apiserver.crt}}]
        users: [{name: test, user: {token: %s}}]
        """
            .formatted(address, user));
  }

  @Override
  public void close() {
    admin.close();
    servers.reversed().forEach(TestServer::close);
  }

  private String start(IntFunction<String> command, String ready) {
    servers.add(
        TestServer.start((_, port) -> List.of(List.of(command.apply(port).split("\\s"))), ready));
    return servers.getLast().address();
  }
}
