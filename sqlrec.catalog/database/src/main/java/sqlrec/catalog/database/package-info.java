/** The catalog in a relational database: an H2 file under the data folder. */
@NullMarked
package sqlrec.catalog.database;

import org.jspecify.annotations.NullMarked;
