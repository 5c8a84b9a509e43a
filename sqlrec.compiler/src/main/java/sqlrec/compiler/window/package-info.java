/** Window functions. */
@NullMarked
package sqlrec.compiler.window;

import org.jspecify.annotations.NullMarked;
