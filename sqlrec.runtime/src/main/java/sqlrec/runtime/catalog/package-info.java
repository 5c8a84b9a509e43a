/** One catalog made of two stores: a metastore, and the store of all else. */
@NullMarked
package sqlrec.runtime.catalog;

import org.jspecify.annotations.NullMarked;
