/** Aggregate functions, as typed loops over all groups at once. */
@NullMarked
package sqlrec.compiler.aggregate;

import org.jspecify.annotations.NullMarked;
