/** Reads SQL files and folders of them, and quotes text for SQL. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.codec.script;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
