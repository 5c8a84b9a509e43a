/** The read-only catalog in a folder of SQL files. */
@NullMarked
package sqlrec.catalog.files;

import org.jspecify.annotations.NullMarked;
