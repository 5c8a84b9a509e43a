/** Tests that run SQL on a whole engine and compare its rows with known or independent answers. */
@NullMarked
package sqlrec.sqltest;

import org.jspecify.annotations.NullMarked;
