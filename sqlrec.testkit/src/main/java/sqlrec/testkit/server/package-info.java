/** Real servers for SQLRec's own tests. Any release may change these classes. */
@NullMarked
package sqlrec.testkit.server;

import org.jspecify.annotations.NullMarked;
