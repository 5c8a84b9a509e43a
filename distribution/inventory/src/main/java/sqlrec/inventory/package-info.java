/**
 * Says what an archive holds of other projects. Maven's list of dependencies cannot: a bundle takes
 * only some of its libraries, so the list is matched against the bytes that ship.
 */
@NullMarked
package sqlrec.inventory;

import org.jspecify.annotations.NullMarked;
