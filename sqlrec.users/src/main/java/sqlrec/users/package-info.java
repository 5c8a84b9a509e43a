/** Authentication against the file that `sqlrec user` keeps. */
@NullMarked
package sqlrec.users;

import org.jspecify.annotations.NullMarked;
