/** Classes that CREATE FUNCTION names, as the engine's scalar and table functions. */
@NullMarked
package sqlrec.runtime.function;

import org.jspecify.annotations.NullMarked;
