/** Files that outlast a crash of the machine, and that only their owner reads. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.codec.disk;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
