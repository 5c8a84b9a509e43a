package sqlrec.runtime.definition;

import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.TableDefinition;

/**
 * Spells names as a catalog that keeps no spelling will give them back. Stores such as Redis put
 * them into their keys, so a table must be spelled alike from its first write on.
 */
public final class LowerCase {
  private LowerCase() {}

  public static Edit of(Edit edit, Definitions existing) {
    for (Entry entry : edit.changed()) {
      if (existing.find(entry.key()) instanceof Entry.StoredTable old && !of(old).equals(old)) {
        throw new SqlRecException(
            ErrorCode.INVALID,
            "table `"
                + old.definition().displayName()
                + "` would move to the metastore, which spells names in lower case, and could lose"
                + " sight of its rows; drop it first");
      }
    }
    return new Edit(
        edit.changed().stream().map(LowerCase::of).toList(), edit.removed(), edit.compiled());
  }

  public static Entry of(Entry entry) {
    return switch (entry) {
      case Entry.Database database -> Entry.Database.named(entry.key().name(), database.comment());
      case Entry.StoredTable table -> {
        TableDefinition written = table.definition();
        yield new Entry.StoredTable(
            new TableDefinition(
                entry.key().database(),
                entry.key().name(),
                written.schema(),
                written.keyColumn(),
                written.options()),
            table.layout(),
            table.sources());
      }
      default -> entry;
    };
  }
}
