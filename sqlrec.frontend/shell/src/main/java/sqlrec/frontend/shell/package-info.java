/** The Felix Gogo shell, on a socket that only the server's own user can open. */
@NullMarked
package sqlrec.frontend.shell;

import org.jspecify.annotations.NullMarked;
