/** Stored tables as programs use them: the row cache, in-memory rows, metrics. */
@NullMarked
package sqlrec.runtime.table;

import org.jspecify.annotations.NullMarked;
