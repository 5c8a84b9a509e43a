/**
 * Functions of cells: one enum per family, declared through {@link sqlrec.udf.scalar.Signature}.
 */
@NullMarked
package sqlrec.udf.scalar;

import org.jspecify.annotations.NullMarked;
