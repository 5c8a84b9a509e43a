/** Tables in Redis: their options and their stored layouts. */
@NullMarked
package sqlrec.connector.redis;

import org.jspecify.annotations.NullMarked;
