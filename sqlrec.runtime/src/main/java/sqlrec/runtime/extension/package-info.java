/** The installed extensions, and which provider has each name. */
@NullMarked
package sqlrec.runtime.extension;

import org.jspecify.annotations.NullMarked;
