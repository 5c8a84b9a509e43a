/** Tables in SQL databases. */
@NullMarked
package sqlrec.connector.jdbc;

import org.jspecify.annotations.NullMarked;
