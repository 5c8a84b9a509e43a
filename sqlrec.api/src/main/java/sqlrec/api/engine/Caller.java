package sqlrec.api.engine;

import java.util.Locale;
import java.util.Set;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/**
 * Who a request or session speaks for.
 *
 * @param apis what a {@link Role#CALLER} may run, in lower case; {@code *} stands for all
 */
public record Caller(String name, Role role, Set<String> apis) {
  /** The user that the process runs as, and any program on its machine while nobody must log in. */
  public static final Caller LOCAL = new Caller("(local)", Role.ADMIN, Set.of());

  /** Any other client while nobody must log in. */
  public static final Caller ANONYMOUS = new Caller("(anonymous)", Role.DEVELOPER, Set.of());

  public Caller {
    apis = Set.copyOf(apis);
  }

  public boolean has(Role needed) {
    return role.compareTo(needed) >= 0;
  }

  public boolean mayCall(String api) {
    return has(Role.DEVELOPER)
        || apis.contains("*")
        || apis.contains(api.strip().toLowerCase(Locale.ROOT));
  }

  /** Throws {@link ErrorCode#FORBIDDEN}, saying that {@code action} needs the role. */
  public void require(Role needed, String action) {
    if (!has(needed)) {
      throw new SqlRecException(
          ErrorCode.FORBIDDEN,
          action + " needs the role `" + needed + "`, and " + name + " has `" + role + "`");
    }
  }
}
