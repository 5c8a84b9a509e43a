/** Tokens, the parser that is generated from src/main/codegen, and its errors. */
@NullMarked
package sqlrec.parser.grammar;

import org.jspecify.annotations.NullMarked;
