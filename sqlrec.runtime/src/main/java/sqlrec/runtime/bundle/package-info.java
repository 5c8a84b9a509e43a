/**
 * The installed bundles: how a jar is checked, started beside its predecessor, kept and unloaded.
 */
@NullMarked
package sqlrec.runtime.bundle;

import org.jspecify.annotations.NullMarked;
