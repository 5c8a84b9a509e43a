/** Kafka topics as tables that take inserts. */
@NullMarked
package sqlrec.connector.kafka;

import org.jspecify.annotations.NullMarked;
