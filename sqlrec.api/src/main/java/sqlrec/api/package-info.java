/**
 * Errors, SQL text and settings: what every other package of the API shares.
 *
 * <p>No later release removes or changes anything in these packages, though they grow. Code that
 * follows three rules keeps compiling and running:
 *
 * <ul>
 *   <li>Implement only what is a {@code ConsumerType}. A {@code ProviderType} gains methods.
 *   <li>Give a {@code switch} over an enum or an interface a {@code default}.
 *   <li>Read a record by its accessors, and not by a record pattern. It may gain components, and
 *       keeps its older constructors.
 * </ul>
 *
 * <p>Unless its description says otherwise, any thread may call a service, until its bundle stops.
 * What an open table also implements is called as {@link sqlrec.api.connector.StoredTable} says.
 */
@Export
@Version("1.0.0")
@NullMarked
package sqlrec.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
