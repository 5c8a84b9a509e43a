/** The code that sees Flink's classes. Only IsolatingLoader can load it. */
@NullMarked
package sqlrec.parser.flink.isolated;

import org.jspecify.annotations.NullMarked;
