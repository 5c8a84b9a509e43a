/** Definitions, and the immutable generations that are compiled from them. */
@NullMarked
package sqlrec.runtime.generation;

import org.jspecify.annotations.NullMarked;
