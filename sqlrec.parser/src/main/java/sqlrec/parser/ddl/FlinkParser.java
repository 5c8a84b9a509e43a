package sqlrec.parser.ddl;

import org.osgi.annotation.versioning.ConsumerType;
import sqlrec.parser.statement.Statement;

/** Flink's own parser, registered as a service. Safe for any thread. */
@ConsumerType
public interface FlinkParser {
  /**
   * Gives the DDL of tables and databases as our records, and all else as {@link
   * Statement.ForFlink}.
   *
   * @throws sqlrec.api.SqlRecException with the position and the cause
   */
  Statement parse(FlinkText text);
}
