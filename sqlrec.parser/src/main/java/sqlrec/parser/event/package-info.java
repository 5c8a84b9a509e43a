/**
 * The statements of event tables and deployments, and the indexes that they declare. Their words
 * are no keywords anywhere else.
 */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.parser.event;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
