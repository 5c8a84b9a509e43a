package sqlrec.api.engine;

import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;
import sqlrec.api.Settings;

/**
 * A source of users, registered as a service. Any thread may call it, and it may block. The engine
 * asks again every second about the credentials in use, so that a revoked one stops working; a
 * source that is slow to answer keeps its own cache. If it throws, it lets nobody in.
 */
@ConsumerType
public interface Authenticator {
  /** Whether it is set up. Once any is, every client must log in. */
  boolean isConfigured(Settings settings);

  /** Empty for credentials that it does not know. Of several that do, the highest-ranked counts. */
  Optional<Caller> authenticate(Credentials credentials, Settings settings);
}
