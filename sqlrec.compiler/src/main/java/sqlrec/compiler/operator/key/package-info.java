/** Numbers distinct keys, for the operators that group, join or sort by them. */
@NullMarked
package sqlrec.compiler.operator.key;

import org.jspecify.annotations.NullMarked;
