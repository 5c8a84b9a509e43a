package sqlrec.api.dialect;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import sqlrec.api.SqlText;

/**
 * A way of writing SQL, registered as a service. Ours is named {@code default}. Safe for any
 * thread.
 */
@ConsumerType
public interface Dialect {
  String DEFAULT = "default";

  String name();

  /**
   * Cuts a script into statements, each from its first token and without its semicolon. It never
   * fails: text that is malformed ends up in a statement that does not parse.
   */
  List<SqlText> split(SqlText script);

  /**
   * Parses one statement, which may end in a semicolon.
   *
   * @throws sqlrec.api.SqlRecException with the position and the cause
   */
  ParsedStatement parse(SqlText statement);
}
