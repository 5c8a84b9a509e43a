package sqlrec.api.function;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import sqlrec.api.table.Table;

/** The values of one run's arguments, at the positions that were bound. Valid during the call. */
@ProviderType
public interface Arguments {
  Table table(int position);

  /** The value of a constant or a variable. */
  @Nullable String text(int position);
}
