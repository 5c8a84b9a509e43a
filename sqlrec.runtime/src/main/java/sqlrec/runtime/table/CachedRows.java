package sqlrec.runtime.table;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.KeyedRows;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;

/**
 * The blocks of a row cache, by key. It is bounded, and its blocks expire. A general cache boxes
 * each key and keeps books on each hit, which came to a sixth of a request that reads 300 keys.
 *
 * <p>Any thread may call {@link #findAll}, which can miss a block that is being moved. All else
 * needs the owner's lock.
 */
final class CachedRows {
  private static final int FIRST_SLOTS = 64;
  private static final int MOST_SLOTS = 1 << 30;

  private final int capacity;

  /** Chains. Readers race with changes, and see a removal since it writes this field again. */
  private volatile @Nullable Entry[] slots = new Entry[FIRST_SLOTS];

  private int size;
  private @Nullable Entry oldest;
  private @Nullable Entry newest;

  /** A block with its key: one object, so that a hit follows one pointer. */
  static final class Entry extends RowBlock {
    /** The key itself if it is a number, and otherwise its hash. */
    private final long code;

    private final @Nullable Object key;
    private final long expiresAt;
    private boolean used;
    private @Nullable Entry next;
    private @Nullable Entry older;
    private @Nullable Entry newer;

    /** The rows found for the key on one row of {@code keys}. */
    Entry(Column keys, int row, KeyedRows found, Layout layout, long expiresAt) {
      super(found.rows(), found.start(row), found.end(row), layout);
      this.code = codeOf(keys, row);
      this.key = objectOf(keys, row);
      this.expiresAt = expiresAt;
    }
  }

  CachedRows(int capacity) {
    this.capacity = capacity;
  }

  /** Without the lock, an estimate. */
  int size() {
    return size;
  }

  /** Fills in the block of each key that has a live one, and gives the number that have none. */
  int findAll(Column keys, long now, @Nullable RowBlock[] blocks) {
    @Nullable Entry[] chains = slots;
    boolean unboxed = keys.type().kind().storage() == TypeKind.Storage.LONG;
    if (unboxed) {
      // A pass with no branch lets the processor fetch many entries from memory at once.
      for (int row = 0; row < blocks.length; row++) {
        blocks[row] = chains[slotOf(chains, keys.getLong(row))];
      }
    }
    int missing = 0;
    for (int row = 0; row < blocks.length; row++) {
      Entry entry =
          unboxed
              ? follow((Entry) blocks[row], keys.getLong(row), null)
              : find(chains, codeOf(keys, row), objectOf(keys, row));
      if (entry == null || entry.expiresAt - now <= 0) {
        missing++;
        blocks[row] = null;
        continue;
      }
      if (!entry.used) {
        entry.used = true;
      }
      blocks[row] = entry;
    }
    return missing;
  }

  /** Replaces the entry with the same key, if there is one. */
  void put(Entry entry, long now) {
    remove(find(slots, entry.code, entry.key));
    makeRoom(now);
    if (size >= slots.length / 2 && slots.length < MOST_SLOTS) {
      @Nullable Entry[] more = new Entry[slots.length * 2];
      for (Entry moved = oldest; moved != null; moved = moved.newer) {
        chain(more, moved);
      }
      slots = more;
    }
    chain(slots, entry);
    enqueue(entry);
    size++;
  }

  void remove(Column keys, int row) {
    remove(find(slots, codeOf(keys, row), objectOf(keys, row)));
  }

  /** The keys of the latest live blocks. */
  Column latestKeys(DataType type, int most, long now) {
    ColumnBuilder keys = new ColumnBuilder(type, Math.min(most, size));

    for (Entry entry = newest; entry != null && keys.size() < most; entry = entry.older) {
      if (entry.expiresAt - now > 0) {
        switch (type.kind().storage()) {
          case LONG -> keys.addLong(entry.code);
          case DOUBLE -> keys.addDouble(Double.longBitsToDouble(entry.code));
          case OBJECT -> keys.add(entry.key);
        }
      }
    }
    return keys.build();
  }

  void clear() {
    slots = new Entry[FIRST_SLOTS];
    oldest = null;
    newest = null;
    size = 0;
  }

  /** Drops the oldest entries. One that was read since it last came up gets another turn. */
  private void makeRoom(long now) {
    // Readers go on marking entries, so the turns are counted.
    int turns = size;
    for (Entry entry = oldest; entry != null; entry = oldest) {
      boolean expired = entry.expiresAt - now <= 0;
      if (!expired && size < capacity) {
        return;
      }
      if (!expired && entry.used && turns-- > 0) {
        entry.used = false;
        dequeue(entry);
        enqueue(entry);
      } else {
        remove(entry);
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // Entries are links in a chain.
  private void remove(@Nullable Entry entry) {
    if (entry == null) {
      return;
    }
    @Nullable Entry[] chains = slots;
    int slot = slotOf(chains, entry.code);
    if (chains[slot] == entry) {
      chains[slot] = entry.next;
    }
    for (Entry before = chains[slot]; before != null; before = before.next) {
      if (before.next == entry) {
        before.next = entry.next;
      }
    }
    entry.next = null;
    dequeue(entry);
    size--;
    slots = chains;
  }

  private void enqueue(Entry entry) {
    entry.older = newest;
    if (newest == null) {
      oldest = entry;
    } else {
      newest.newer = entry;
    }
    newest = entry;
  }

  private void dequeue(Entry entry) {
    if (entry.older == null) {
      oldest = entry.newer;
    } else {
      entry.older.newer = entry.newer;
    }
    if (entry.newer == null) {
      newest = entry.older;
    } else {
      entry.newer.older = entry.older;
    }
    entry.older = null;
    entry.newer = null;
  }

  private static void chain(@Nullable Entry[] chains, Entry entry) {
    int slot = slotOf(chains, entry.code);
    entry.next = chains[slot];
    chains[slot] = entry;
  }

  private static @Nullable Entry find(@Nullable Entry[] chains, long code, @Nullable Object key) {
    return follow(chains[slotOf(chains, code)], code, key);
  }

  private static @Nullable Entry follow(@Nullable Entry first, long code, @Nullable Object key) {
    Entry entry = first;
    while (entry != null && (entry.code != code || (key != null && !key.equals(entry.key)))) {
      entry = entry.next;
    }
    return entry;
  }

  private static int slotOf(@Nullable Entry[] chains, long code) {
    return (int) ((code * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(chains.length - 1L));
  }

  private static long codeOf(Column keys, int row) {
    return switch (keys.type().kind().storage()) {
      case LONG -> keys.getLong(row);
      case DOUBLE -> Double.doubleToLongBits(keys.getDouble(row));
      case OBJECT -> Objects.hashCode(keys.getObject(row));
    };
  }

  private static @Nullable Object objectOf(Column keys, int row) {
    return keys.type().kind().storage() == TypeKind.Storage.OBJECT ? keys.getObject(row) : null;
  }
}
