/** The engine service: it starts engines from the installed extensions. */
@NullMarked
package sqlrec.runtime;

import org.jspecify.annotations.NullMarked;
