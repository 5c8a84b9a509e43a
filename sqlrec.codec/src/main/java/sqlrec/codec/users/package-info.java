/** The file of users, which the command line writes and the server reads. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.codec.users;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
