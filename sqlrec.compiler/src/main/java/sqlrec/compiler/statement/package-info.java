/** Compiles single statements to actions, and orders them. */
@NullMarked
package sqlrec.compiler.statement;

import org.jspecify.annotations.NullMarked;
