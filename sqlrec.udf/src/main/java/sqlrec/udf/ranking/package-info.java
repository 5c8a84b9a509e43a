/** Table functions that decide a page's order: merging and diversity. */
@NullMarked
package sqlrec.udf.ranking;

import org.jspecify.annotations.NullMarked;
