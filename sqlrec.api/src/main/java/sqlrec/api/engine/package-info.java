/** The engine as a front end sees it. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.api.engine;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
