/** What a function pack implements: scalar functions for queries, table functions for CALL. */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.api.function;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
