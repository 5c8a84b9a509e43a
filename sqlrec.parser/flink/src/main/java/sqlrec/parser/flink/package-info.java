/** Flink's parser as a service, kept apart from the engine's Calcite. */
@NullMarked
package sqlrec.parser.flink;

import org.jspecify.annotations.NullMarked;
