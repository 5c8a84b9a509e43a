package sqlrec.api.engine;

import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ConsumerType;
import sqlrec.api.Settings;

/**
 * A way for clients to reach an engine, registered as a service. Any thread may call it or its
 * listeners, and calls may block. See {@link Engine#serve}.
 */
@ConsumerType
public interface FrontEnd {
  boolean isEnabled(Settings settings);

  /**
   * Starts to listen.
   *
   * @throws sqlrec.api.SqlRecException with a one-line cause, such as a port in use
   */
  Listener start(Engine engine, Settings settings);

  /** True if it only assists: a server that cannot start it warns, and goes on without it. */
  default boolean isAuxiliary() {
    return false;
  }

  /**
   * True if it can start while another version of it listens on the same address, so that an
   * upgrade refuses no connection. Otherwise the old one is closed first.
   */
  default boolean canOverlap() {
    return false;
  }

  /** A front end that is listening. */
  @ConsumerType
  interface Listener extends AutoCloseable {
    /** Where clients reach it, such as {@code http://127.0.0.1:30001}. */
    URI address();

    /** Completes if it stops listening without being told to. The server then ends. */
    default CompletionStage<Void> lost() {
      return new CompletableFuture<>();
    }

    /** Closes once another version has taken over, giving clients this long to move to it. */
    default void retire(Duration limit) {
      close();
    }

    /** Like {@link #close}, as the server ends. The requests in flight have this long. */
    default void shutDown(Duration limit) {
      close();
    }

    /** Stops listening and lets the requests in flight finish. */
    @Override
    void close();
  }
}
