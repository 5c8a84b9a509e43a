/** What scalar and table functions share. */
@NullMarked
package sqlrec.udf.support;

import org.jspecify.annotations.NullMarked;
