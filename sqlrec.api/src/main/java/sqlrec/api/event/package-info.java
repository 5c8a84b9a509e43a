/** What a store implements to hold event tables. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.api.event;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
