/** The built-in function packs. */
@NullMarked
package sqlrec.udf;

import org.jspecify.annotations.NullMarked;
