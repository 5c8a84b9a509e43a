/** Reading dates and times, however a file spells them. */
@NullMarked
package sqlrec.connector.fs.time;

import org.jspecify.annotations.NullMarked;
