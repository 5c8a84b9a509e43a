package sqlrec.udf.support;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers a costly function's latest result, so that an argument that stays the same from row to
 * row is worked on once, and one that varies takes no memory. Safe for any thread.
 */
public final class LastResult<K, V> {
  private record Entry<K, V>(K argument, V result) {}

  private final Function<K, V> function;
  private volatile @Nullable Entry<K, V> latest;

  public LastResult(Function<K, V> function) {
    this.function = function;
  }

  public V of(K argument) {
    Entry<K, V> entry = latest;
    if (entry == null || !entry.argument().equals(argument)) {
      entry = new Entry<>(argument, function.apply(argument));
      latest = entry;
    }
    return entry.result();
  }
}
