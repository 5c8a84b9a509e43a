/** Durable tables in the data folder, for definitions that name no connector. */
@NullMarked
package sqlrec.connector.embedded;

import org.jspecify.annotations.NullMarked;
