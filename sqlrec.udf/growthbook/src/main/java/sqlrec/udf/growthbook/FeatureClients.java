package sqlrec.udf.growthbook;

import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One client for each host and key, over one pool of connections. */
final class FeatureClients {
  /** Host and key may come from a request's variables, so their number needs a bound. */
  private static final int MOST_CLIENTS = 100;

  private record Project(String apiHost, String clientKey) {}

  private final Duration refreshInterval;
  private final Map<Project, FeatureClient> clients = new ConcurrentHashMap<>();
  private @Nullable HttpClient http;

  FeatureClients(Duration refreshInterval) {
    this.refreshInterval = refreshInterval;
  }

  FeatureClient of(String apiHost, String clientKey) {
    Project project = new Project(apiHost, clientKey);
    FeatureClient client = clients.get(project);
    return client != null ? client : open(project);
  }

  private synchronized FeatureClient open(Project project) {
    if (http == null) {
      http = HttpClient.newHttpClient();
    }
    if (clients.size() >= MOST_CLIENTS) {
      clients.clear();
    }
    HttpClient shared = http;
    return clients.computeIfAbsent(
        project,
        _ -> new FeatureClient(shared, project.apiHost(), project.clientKey(), refreshInterval));
  }

  /** Also ends any refresh, which only ever waits on the connections. */
  synchronized void close() {
    clients.clear();
    if (http != null) {
      http.shutdownNow();
      http = null;
    }
  }
}
