package sqlrec.udf.growthbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/**
 * The features of one GrowthBook project. Only the first call waits for them: later ones use the
 * last good copy, and have it refreshed in the background when it is old.
 */
final class FeatureClient {
  private static final Logger LOG = LoggerFactory.getLogger(FeatureClient.class);
  private static final int TIME_LIMIT_SECONDS = 10;
  private static final long LARGEST_PAYLOAD_BYTES = 32 << 20;

  private final HttpClient http;
  private final HttpRequest request;
  private final long refreshNanos;
  private final AtomicLong lastAttempt = new AtomicLong();
  private final ReentrantLock firstLoad = new ReentrantLock();
  private volatile @Nullable Features features;

  FeatureClient(HttpClient http, String apiHost, String clientKey, Duration refreshInterval) {
    this.http = http;
    this.refreshNanos = refreshInterval.toNanos();
    String url =
        apiHost.strip().replaceFirst("/$", "")
            + "/api/features/"
            + URLEncoder.encode(clientKey, UTF_8);
    try {
      request =
          HttpRequest.newBuilder(URI.create(url)).version(HttpClient.Version.HTTP_1_1).build();
    } catch (IllegalArgumentException e) {
      // With no cause, whose message holds the key.
      throw new SqlRecException(ErrorCode.BAD_VALUE, "`api_host` must be an http or https URL");
    }
  }

  Features features() {
    Features known = features;
    if (known == null) {
      return loadFirst();
    }
    long last = lastAttempt.get();
    long now = System.nanoTime();
    if (now - last > refreshNanos && lastAttempt.compareAndSet(last, now)) {
      Thread.ofVirtual().name("growthbook-refresh").start(this::refresh);
    }
    return known;
  }

  private Features loadFirst() {
    try {
      // Callers share one attempt at a time, and do not queue behind a silent host for ever.
      if (!firstLoad.tryLock(TIME_LIMIT_SECONDS, TimeUnit.SECONDS)) {
        throw failure("no reply within " + TIME_LIMIT_SECONDS + " s", null);
      }
      try {
        Features known = features;
        return known != null ? known : load();
      } finally {
        firstLoad.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SqlRecException(ErrorCode.CANCELLED, "the call was cancelled", e);
    }
  }

  private void refresh() {
    try {
      load();
    } catch (SqlRecException e) {
      LOG.warn("{}; the features loaded earlier stay in use", e.reason());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Features load() throws InterruptedException {
    lastAttempt.set(System.nanoTime());
    Future<HttpResponse<String>> pending =
        http.sendAsync(
            request,
            HttpResponse.BodyHandlers.limiting(
                HttpResponse.BodyHandlers.ofString(UTF_8), LARGEST_PAYLOAD_BYTES));
    try {
      HttpResponse<String> reply = pending.get(TIME_LIMIT_SECONDS, TimeUnit.SECONDS);
      if (reply.statusCode() != 200) {
        throw failure("HTTP status " + reply.statusCode(), null);
      }
      Features loaded = new Features(reply.body());
      features = loaded;
      return loaded;
    } catch (TimeoutException e) {
      throw failure("no reply within " + TIME_LIMIT_SECONDS + " s", e);
    } catch (ExecutionException e) {
      throw failure(
          e.getCause() instanceof ConnectException
              ? "cannot connect"
              : SqlRecException.from(e).reason(),
          e);
    } catch (IllegalArgumentException e) {
      throw failure("the reply is not an unencrypted features payload", e);
    } finally {
      pending.cancel(true);
    }
  }

  private SqlRecException failure(String reason, @Nullable Throwable cause) {
    return new SqlRecException(
        ErrorCode.STORE,
        "cannot load features from GrowthBook at " + request.uri().getHost() + ": " + reason,
        cause);
  }
}
