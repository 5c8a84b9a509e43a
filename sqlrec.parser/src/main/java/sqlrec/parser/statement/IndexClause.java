package sqlrec.parser.statement;

import java.util.List;
import sqlrec.api.Position;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Schema;
import sqlrec.parser.event.EventIndex;
import sqlrec.parser.event.Ttl;

/**
 * An index as it is written.
 *
 * @param name in lower case; empty if it has none
 * @param time empty if it has none
 */
public record IndexClause(String name, List<String> keys, String time, Ttl ttl, Position position) {
  /** Throws if it does not fit the columns. */
  public EventIndex resolve(String itsName, Schema columns, String table) {
    try {
      return EventIndex.resolve(itsName, keys, time, ttl, columns, table);
    } catch (SqlRecException refusal) {
      throw refusal.at(position);
    }
  }
}
