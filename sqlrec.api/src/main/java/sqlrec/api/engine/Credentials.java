package sqlrec.api.engine;

import org.osgi.annotation.versioning.ProviderType;

/** What a client gives to say who it is. None prints its secret. Later releases add kinds. */
@ProviderType
public interface Credentials {
  /** Nothing. */
  record None() implements Credentials {}

  /** A bearer token. */
  record Token(String text) implements Credentials {
    @Override
    public String toString() {
      return "a token";
    }
  }

  /** A user's name and password. */
  record Password(String user, String password) implements Credentials {
    @Override
    public String toString() {
      return "a password";
    }
  }
}
