/** Statements as the compiler and the runtime receive them. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.parser.statement;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
