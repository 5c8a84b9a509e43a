/** The suite that every connector must pass, and what a vendor's own tests need beside it. */
@NullMarked
package sqlrec.testkit;

import org.jspecify.annotations.NullMarked;
