/** A compiled SQL function: steps over numbered slots, for the runtime to schedule. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.compiler.program;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
