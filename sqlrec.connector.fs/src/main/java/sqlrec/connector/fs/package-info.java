/** Tables held in memory, empty or loaded from local CSV or JSON files. */
@NullMarked
package sqlrec.connector.fs;

import org.jspecify.annotations.NullMarked;
