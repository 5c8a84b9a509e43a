/** HiveServer2's protocol, for beeline, JDBC drivers and Python clients. */
@NullMarked
package sqlrec.frontend.thrift;

import org.jspecify.annotations.NullMarked;
