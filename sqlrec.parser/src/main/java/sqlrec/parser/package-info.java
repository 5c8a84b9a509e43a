/** The default dialect: our grammar first, then Flink's. */
@NullMarked
package sqlrec.parser;

import org.jspecify.annotations.NullMarked;
