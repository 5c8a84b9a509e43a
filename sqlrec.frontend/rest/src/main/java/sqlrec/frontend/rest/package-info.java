/** The REST front end: its routes and their JSON. */
@NullMarked
package sqlrec.frontend.rest;

import org.jspecify.annotations.NullMarked;
