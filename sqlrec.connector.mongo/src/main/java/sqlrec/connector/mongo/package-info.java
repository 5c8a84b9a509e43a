/** Tables in MongoDB collections. */
@NullMarked
package sqlrec.connector.mongo;

import org.jspecify.annotations.NullMarked;
