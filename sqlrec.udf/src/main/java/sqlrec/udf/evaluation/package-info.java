/** Table functions that measure the quality of ranked lists. */
@NullMarked
package sqlrec.udf.evaluation;

import org.jspecify.annotations.NullMarked;
