/** What users have defined, as values and as SQL text, and the edits that change it. */
@NullMarked
package sqlrec.runtime.definition;

import org.jspecify.annotations.NullMarked;
