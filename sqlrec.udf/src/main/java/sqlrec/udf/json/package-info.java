/** JSON whose shape is not known beforehand. */
@NullMarked
package sqlrec.udf.json;

import org.jspecify.annotations.NullMarked;
