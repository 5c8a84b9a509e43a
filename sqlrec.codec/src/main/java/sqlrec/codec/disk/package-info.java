/** Files on disk: outlasting a crash of the machine, keeping them private, removing folders. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.codec.disk;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
