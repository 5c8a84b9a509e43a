package sqlrec.runtime.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.Authenticator;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Credentials;

/** Tells who a client is. Credentials in use are remembered, so a request pays one hash lookup. */
public final class Logins {
  private static final Logger LOG = LoggerFactory.getLogger(Logins.class);
  private static final int REVIEWS_UNTIL_FORGOTTEN = 60;

  private final Settings settings;
  private final Map<Credentials, Login> known = new ConcurrentHashMap<>();

  /** By identity: what each caller that is still about gave, to check its sessions again. */
  private final Cache<Caller, Credentials> issued =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  /** A local client, which unlike {@link Caller#LOCAL} itself must log in once there are users. */
  private final Caller loopback = new Caller(Caller.LOCAL.name(), Caller.LOCAL.role(), Set.of());

  private volatile List<Authenticator> authenticators;
  private volatile boolean isRequired;
  private String lastProblem = "";

  private static final class Login {
    final Caller caller;
    final AtomicBoolean isUnderReview = new AtomicBoolean();
    volatile int idleReviews;

    Login(Caller caller) {
      this.caller = caller;
    }
  }

  public Logins(List<Authenticator> authenticators, Settings settings) {
    this.settings = settings;
    this.authenticators = authenticators;
    isRequired = isRequiredBy(authenticators);
    issued.put(loopback, new Credentials.None());
    issued.put(Caller.ANONYMOUS, new Credentials.None());
  }

  public boolean isRequired() {
    return isRequired;
  }

  /** Moves to other authenticators, unless that would let everybody in. */
  public void use(List<Authenticator> next) {
    if (!next.equals(authenticators) && isRequiredBy(authenticators) && !isRequiredBy(next)) {
      throw new SqlRecException(
          ErrorCode.INVALID, "the change would let clients in without logging in");
    }
    authenticators = next;
  }

  public @Nullable Caller recognize(Credentials credentials, boolean isLocal) {
    if (!isRequired) {
      return isLocal ? loopback : Caller.ANONYMOUS;
    }
    Login login = known.get(credentials);
    if (login != null && login.idleReviews > 0) {
      login.idleReviews = 0;
    }
    return login == null ? null : login.caller;
  }

  public Caller authenticate(Credentials credentials, boolean isLocal) {
    Caller caller = recognize(credentials, isLocal);
    if (caller == null) {
      Caller found = ask(credentials).orElseThrow(() -> refusal(credentials));
      caller = new Caller(found.name(), found.role(), found.apis());
      issued.put(caller, credentials);
      known.put(credentials, new Login(caller));
    }
    return caller;
  }

  /** What a caller that logged in earlier may do now. It throws if its credentials are revoked. */
  public Caller current(Caller earlier) {
    Credentials credentials = issued.getIfPresent(earlier);
    return credentials == null ? earlier : authenticate(credentials, earlier.equals(loopback));
  }

  /** Forgets the credentials that no longer hold, or are no longer used. It may block. */
  public void review() {
    isRequired = isRequiredBy(authenticators);
    // Each on its own thread, so that one slow password holds up no other revocation.
    known.forEach(
        (credentials, login) -> {
          if (login.isUnderReview.compareAndSet(false, true)) {
            Thread.startVirtualThread(() -> review(credentials, login));
          }
        });
  }

  private void review(Credentials credentials, Login login) {
    int idle = login.idleReviews + 1;
    login.idleReviews = idle;
    if (idle > REVIEWS_UNTIL_FORGOTTEN || !ask(credentials).equals(Optional.of(login.caller))) {
      known.remove(credentials, login);
    }
    login.isUnderReview.set(false);
  }

  private boolean isRequiredBy(List<Authenticator> sources) {
    try {
      return settings.get(Settings.AUTH_REQUIRED)
          || sources.stream().anyMatch(source -> source.isConfigured(settings));
    } catch (RuntimeException | Error failure) {
      report(failure);
      return true;
    }
  }

  private Optional<Caller> ask(Credentials credentials) {
    for (Authenticator source : authenticators) {
      try {
        Optional<Caller> caller =
            source.isConfigured(settings)
                ? source.authenticate(credentials, settings)
                : Optional.empty();
        if (caller.isPresent()) {
          return caller;
        }
      } catch (RuntimeException | Error failure) {
        report(failure);
      }
    }
    return Optional.empty();
  }

  private synchronized void report(Throwable failure) {
    String problem = SqlRecException.from(failure).getMessage();
    if (!problem.equals(lastProblem)) {
      lastProblem = problem;
      LOG.error("authentication fails: {}", problem);
    }
  }

  private static SqlRecException refusal(Credentials credentials) {
    return new SqlRecException(
        ErrorCode.UNAUTHENTICATED,
        switch (credentials) {
          case Credentials.Token _ -> "the token is wrong or revoked";
          case Credentials.Password _ -> "the user or the password is wrong";
          default -> "this server needs a token, or a user and password";
        });
  }
}
