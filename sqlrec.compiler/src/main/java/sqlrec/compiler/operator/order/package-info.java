/** The order of cells and rows, and sorting by it. */
@NullMarked
package sqlrec.compiler.operator.order;

import org.jspecify.annotations.NullMarked;
