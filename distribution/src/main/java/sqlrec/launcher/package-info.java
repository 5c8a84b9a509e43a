/** Starts Felix with the installed bundles and hands over to the command line. */
@NullMarked
package sqlrec.launcher;

import org.jspecify.annotations.NullMarked;
