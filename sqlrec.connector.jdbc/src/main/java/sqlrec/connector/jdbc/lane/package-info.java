/** Connections to PostgreSQL that live on the event loops, so that a read wakes no other thread. */
@NullMarked
package sqlrec.connector.jdbc.lane;

import org.jspecify.annotations.NullMarked;
