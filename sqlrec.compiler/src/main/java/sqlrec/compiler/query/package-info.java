/** A compiled query, and what it needs from the runtime. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.compiler.query;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
