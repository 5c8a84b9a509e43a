package sqlrec.api.function;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Marks a table function that a dry run may call: a {@link TableFunction}, or a class with {@code
 * evaluate} methods. It changes nothing outside its request, or nothing while {@link
 * RequestContext#isDryRun} is true.
 *
 * <p>{@code EXPLAIN WHY}, {@code EXPLAIN ANALYZE}, {@code REPLAY} and shadows call no other. They
 * skip one that gives no table and sets no variables, and otherwise fail.
 */
@ConsumerType
public interface DryRunSafe {}
