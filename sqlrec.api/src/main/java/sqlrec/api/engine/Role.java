package sqlrec.api.engine;

/** What a session may do. The front end that opens it decides. Later releases add constants. */
public enum Role {
  USER,
  /** May also install, uninstall and roll back bundles. */
  ADMIN
}
