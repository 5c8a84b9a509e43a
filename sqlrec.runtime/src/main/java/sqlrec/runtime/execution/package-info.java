/** Runs programs: scheduling, calls, time limits and cancellation. */
@NullMarked
package sqlrec.runtime.execution;

import org.jspecify.annotations.NullMarked;
