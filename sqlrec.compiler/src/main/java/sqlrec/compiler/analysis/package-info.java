/** From a parsed query to a validated relational expression, on Calcite. */
@NullMarked
package sqlrec.compiler.analysis;

import org.jspecify.annotations.NullMarked;
