/** Java source for expressions, and what that source calls. */
@NullMarked
package sqlrec.compiler.expression;

import org.jspecify.annotations.NullMarked;
