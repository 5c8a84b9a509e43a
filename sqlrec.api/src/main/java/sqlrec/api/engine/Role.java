package sqlrec.api.engine;

import java.util.Locale;

/**
 * What somebody may do. Each role may do all that the ones before it may. Later releases may put
 * others between them.
 */
public enum Role {
  /** Runs the APIs that are granted to it. */
  CALLER,
  /** Runs every API and SQL, and changes definitions. */
  DEVELOPER,
  /** Changes bundles, and defines tables that reach the server's own files or run code on it. */
  ADMIN;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
