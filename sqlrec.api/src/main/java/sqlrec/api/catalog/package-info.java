/** What a place that keeps definitions implements. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.api.catalog;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
