package sqlrec.api.function;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Schema;

/**
 * A table as rows, for an {@code evaluate} method that finds {@link sqlrec.api.table.Table}'s
 * columns too much. An argument's rows are the method's own copy. A result's cells are converted to
 * their columns' types.
 */
public record NamedTable(String name, Schema schema, List<@Nullable Object[]> rows) {}
