/** Pipelined commands to one Redis server, on Lettuce and the shared event loops. */
@NullMarked
package sqlrec.connector.redis.client;

import org.jspecify.annotations.NullMarked;
