package sqlrec.api.function;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import sqlrec.api.table.Schema;

/** What is known of a table function's argument at compile time. Later releases add kinds. */
@ProviderType
public interface Argument {
  /** A cache table, under the name that it was cached with. */
  record CacheTable(String name, Schema schema) implements Argument {}

  /** A string that is the same on every run; null stands for NULL. */
  record Constant(@Nullable String value) implements Argument {}

  /** {@code GET(name)} or {@code GET_OR_DEFAULT(name, fallback)}: a string known only when run. */
  record Variable(String name, @Nullable String fallback) implements Argument {}
}
