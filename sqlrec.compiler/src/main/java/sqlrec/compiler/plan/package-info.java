/** From relational algebra to operators: rewrites, join choice and column pruning. */
@NullMarked
package sqlrec.compiler.plan;

import org.jspecify.annotations.NullMarked;
