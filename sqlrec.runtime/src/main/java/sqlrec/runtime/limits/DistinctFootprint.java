package sqlrec.runtime.limits;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Table;
import sqlrec.api.table.TypeKind;

/**
 * The {@link Footprint} of some tables, in which a value that rows share, as after a join, counts
 * once. For one thread at a time.
 */
public final class DistinctFootprint {
  /** Below this, sharing is not worth looking for. */
  private static final long SMALL_BYTES = 1 << 20;

  /** Keeps the set within 8 MiB. Further values count for each row. */
  private static final int MOST_REMEMBERED = 500_000;

  private @Nullable Set<Object> seen;
  private long bytes;

  public long bytes() {
    return bytes;
  }

  public DistinctFootprint add(Table table) {
    bytes += Footprint.CELL * table.rowCount() * table.schema().size();
    for (int i = 0; i < table.schema().size(); i++) {
      Column column = table.column(i);
      if (column.type().kind().storage() == TypeKind.Storage.OBJECT) {
        for (int row = 0; row < column.size(); row++) {
          Object cell = column.getObject(row);
          if (cell != null && (bytes <= SMALL_BYTES || isNew(cell))) {
            bytes += Footprint.ofObject(cell);
          }
        }
      }
    }
    return this;
  }

  private boolean isNew(Object cell) {
    if (seen == null) {
      seen = Collections.newSetFromMap(new IdentityHashMap<>());
    }
    return seen.size() < MOST_REMEMBERED ? seen.add(cell) : !seen.contains(cell);
  }
}
