/** The network threads that all users of Netty share. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.lib.netty;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
