/** A client's session: its statements, its definitions and its questions about the catalog. */
@NullMarked
package sqlrec.runtime.session;

import org.jspecify.annotations.NullMarked;
