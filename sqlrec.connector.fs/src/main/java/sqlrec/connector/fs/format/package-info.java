/** What the file formats share, and the two of text: CSV and JSON. */
@NullMarked
package sqlrec.connector.fs.format;

import org.jspecify.annotations.NullMarked;
