/** Real servers for tests. */
@NullMarked
package sqlrec.testkit;

import org.jspecify.annotations.NullMarked;
