/** Compiles statements to programs. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.compiler;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
