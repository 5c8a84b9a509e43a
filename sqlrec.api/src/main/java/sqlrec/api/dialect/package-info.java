/** What a SQL dialect implements. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.api.dialect;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
