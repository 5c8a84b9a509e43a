/** What the bundle that holds Flink's parser implements and uses. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.parser.ddl;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
