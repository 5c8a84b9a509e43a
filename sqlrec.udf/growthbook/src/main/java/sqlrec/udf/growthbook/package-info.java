/** Experiments assigned by GrowthBook, through its own SDK. */
@NullMarked
package sqlrec.udf.growthbook;

import org.jspecify.annotations.NullMarked;
