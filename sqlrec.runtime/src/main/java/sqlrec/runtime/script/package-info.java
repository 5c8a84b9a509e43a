/** A catalog as files of SQL: dumping one, and checking scripts without applying them. */
@NullMarked
package sqlrec.runtime.script;

import org.jspecify.annotations.NullMarked;
