/** HTTP/1.x on Netty: whole requests in, whole responses out, in order. */
@NullMarked
package sqlrec.frontend.rest.http;

import org.jspecify.annotations.NullMarked;
