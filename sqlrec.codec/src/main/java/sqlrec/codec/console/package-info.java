/** What the command line and the shell share. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.codec.console;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
