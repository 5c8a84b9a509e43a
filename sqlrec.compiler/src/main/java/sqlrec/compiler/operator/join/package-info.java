/** The joins, and the ways in which they find their matches. */
@NullMarked
package sqlrec.compiler.operator.join;

import org.jspecify.annotations.NullMarked;
