/**
 * The operators that a query runs as. They exchange batches of columns and know nothing of Calcite.
 */
@NullMarked
package sqlrec.compiler.operator;

import org.jspecify.annotations.NullMarked;
