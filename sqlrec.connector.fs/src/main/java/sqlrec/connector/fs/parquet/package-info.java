/** Reading and writing Parquet, with none of Hadoop's configuration or native code. */
@NullMarked
package sqlrec.connector.fs.parquet;

import org.jspecify.annotations.NullMarked;
