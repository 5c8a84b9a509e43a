/** Finding and opening files, on the server's own machine or on HDFS. */
@NullMarked
package sqlrec.connector.fs.location;

import org.jspecify.annotations.NullMarked;
