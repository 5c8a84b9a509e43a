/** JSON between bytes and columns, by streaming. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.codec.json;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
