/** The suite that every connector must pass, and real servers for tests. */
@NullMarked
package sqlrec.testkit;

import org.jspecify.annotations.NullMarked;
