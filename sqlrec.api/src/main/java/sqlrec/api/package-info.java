/** Errors, SQL text and settings: what every other package of the API shares. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
