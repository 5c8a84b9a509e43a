/** Runs, on Calcite's Enumerable layer, the operators that have no compiled form. */
@NullMarked
package sqlrec.compiler.fallback;

import org.jspecify.annotations.NullMarked;
