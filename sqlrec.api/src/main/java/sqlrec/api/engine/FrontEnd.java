package sqlrec.api.engine;

import org.osgi.annotation.versioning.ConsumerType;
import sqlrec.api.Settings;

/** A way for clients to reach an engine, registered as a service. The server starts each one. */
@ConsumerType
public interface FrontEnd {
  boolean isEnabled(Settings settings);

  /**
   * Starts to listen.
   *
   * @throws sqlrec.api.SqlRecException with a one-line cause, such as a port in use
   */
  Listener start(Engine engine, Settings settings);

  /** A front end that is listening. */
  @ConsumerType
  interface Listener extends AutoCloseable {
    /** Where clients reach it, such as {@code http://127.0.0.1:30001}. */
    java.net.URI address();

    /** Stops listening and lets the requests in flight finish. */
    @Override
    void close();
  }
}
