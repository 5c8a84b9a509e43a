package sqlrec.runtime.event;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.compiler.event.Arrangement;
import sqlrec.parser.event.EventIndex;

/** Hands a table's indexes from one of its versions to the next, if both have the same rows. */
public final class KeptIndexes {
  private @Nullable TableDefinition bare;
  private Map<Arrangement, LiveIndex> indexes = Map.of();

  synchronized Map<Arrangement, LiveIndex> of(TableDefinition definition) {
    TableDefinition asked = EventIndex.replaceAll(definition, List.of());
    if (!asked.equals(bare)) {
      bare = asked;
      indexes = new ConcurrentHashMap<>();
    }
    return indexes;
  }
}
