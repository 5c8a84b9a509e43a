/** The immutable generations that are compiled from definitions, and their succession. */
@NullMarked
package sqlrec.runtime.generation;

import org.jspecify.annotations.NullMarked;
