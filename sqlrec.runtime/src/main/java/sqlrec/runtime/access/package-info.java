/** Who a client is, what it may do, and the record of what it changed. */
@NullMarked
package sqlrec.runtime.access;

import org.jspecify.annotations.NullMarked;
