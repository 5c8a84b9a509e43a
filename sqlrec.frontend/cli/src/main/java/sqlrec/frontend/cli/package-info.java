/** The command line: one class for each command of {@code bin/sqlrec}. */
@NullMarked
package sqlrec.frontend.cli;

import org.jspecify.annotations.NullMarked;
