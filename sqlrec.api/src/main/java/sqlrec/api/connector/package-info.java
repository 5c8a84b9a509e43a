/** What a store implements so that SQL can read and write it. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.api.connector;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
