/**
 * What {@code sqlrec sql} is made of: the prompt, the running of statements, and a remote session.
 */
@NullMarked
package sqlrec.frontend.cli.sql;

import org.jspecify.annotations.NullMarked;
