package sqlrec.users;

import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import sqlrec.api.Settings;
import sqlrec.api.engine.Authenticator;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Credentials;
import sqlrec.codec.users.Secret;
import sqlrec.codec.users.User;
import sqlrec.codec.users.UserFile;

/**
 * Knows the users of the file. It counts as set up while the file exists, even with nobody in it.
 */
@Component
public final class FileAuthenticator implements Authenticator {
  /** For each stored password, a quick hash of the text that has matched it. */
  private final Map<Secret, Secret> proven = new ConcurrentHashMap<>();

  /** Hashing is slow by design, so a flood of wrong passwords gets one core and no more. */
  private final Semaphore hashing = new Semaphore(1, true);

  @Override
  public boolean isConfigured(Settings settings) {
    return !settings.get(Settings.AUTH_USERS_FILE).isEmpty()
        || !Files.notExists(UserFile.of(settings).path());
  }

  @Override
  public Optional<Caller> authenticate(Credentials credentials, Settings settings) {
    Stream<User> users = UserFile.of(settings).read().values().stream();
    Stream<User> matching =
        switch (credentials) {
          case Credentials.Token(String token) -> users.filter(user -> hasToken(user, token));
          case Credentials.Password(String name, String password) ->
              users
                  .filter(user -> user.caller().name().equals(name))
                  .filter(user -> hasToken(user, password) || hasPassword(user, password));
          default -> Stream.empty();
        };
    return matching.map(User::caller).findFirst();
  }

  private static boolean hasToken(User user, String token) {
    return user.token() != null && user.token().matches(token);
  }

  private boolean hasPassword(User user, String password) {
    Secret stored = user.password();
    if (stored == null) {
      return false;
    }
    Secret quick = proven.get(stored);
    if (quick != null && quick.matches(password)) {
      return true;
    }
    hashing.acquireUninterruptibly();
    try {
      boolean matches = stored.matches(password);
      if (matches) {
        proven.put(stored, Secret.quick(password));
      }
      return matches;
    } finally {
      hashing.release();
    }
  }
}
