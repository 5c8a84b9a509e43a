/**
 * How table functions are declared and read their arguments, and those that reshape or fetch rows.
 */
@NullMarked
package sqlrec.udf.table;

import org.jspecify.annotations.NullMarked;
