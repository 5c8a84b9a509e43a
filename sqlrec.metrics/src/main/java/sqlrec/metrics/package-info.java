/** The process's meters: plain adders to record into, and Micrometer to expose them. */
@NullMarked
package sqlrec.metrics;

import org.jspecify.annotations.NullMarked;
