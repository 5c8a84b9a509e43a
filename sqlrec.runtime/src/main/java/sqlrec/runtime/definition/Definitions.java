package sqlrec.runtime.definition;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;

/** The whole catalog at one moment. Immutable. */
public final class Definitions {
  public static final String DEFAULT_DATABASE = "default";
  public static final Definitions EMPTY =
      new Definitions(Map.of()).with(List.of(Entry.Database.named(DEFAULT_DATABASE)), List.of());

  private final Map<Definition.Key, Entry> entries;

  private Definitions(Map<Definition.Key, Entry> entries) {
    this.entries = entries;
  }

  public Definitions with(Collection<? extends Entry> changed, Collection<Definition.Key> removed) {
    Map<Definition.Key, Entry> next = new LinkedHashMap<>(entries);
    removed.forEach(next::remove);
    changed.forEach(entry -> next.put(entry.key(), entry));
    return new Definitions(next);
  }

  public @Nullable Entry find(Definition.Key key) {
    return entries.get(key);
  }

  /** The entry, or an error that suggests the nearest name. */
  public Entry require(Definition.Key key) {
    Entry entry = entries.get(key);
    if (entry == null) {
      throw new SqlRecException(
          ErrorCode.NOT_FOUND,
          "no "
              + Entry.describe(key)
              + Spelling.hint(key.name(), names(key.kind(), key.database())));
    }
    return entry;
  }

  public Entry.Database database(String name) {
    return (Entry.Database) require(Entry.key(Definition.Kind.DATABASE, name));
  }

  public <T extends Entry> List<T> all(Class<T> kind) {
    return entries.values().stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Sorted, in lower case. The database is empty for all but tables and Java functions. */
  public List<String> names(Definition.Kind kind, String database) {
    return entries.keySet().stream()
        .filter(key -> key.kind() == kind && key.database().equalsIgnoreCase(database))
        .map(Definition.Key::name)
        .sorted()
        .toList();
  }
}
