package sqlrec.compiler.summary;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.compiler.operator.order.CellOrder;

/** The values in their order. Subclasses say what follows from that. */
abstract class SortedValues extends Additive {
  private static final long ENTRY_BYTES = 96;

  /** How often each occurs. */
  final NavigableMap<Object, Long> counts = new TreeMap<>(CellOrder::compare);

  SortedValues(int argument) {
    super(argument);
  }

  void plus(Object value, long more) {
    counts.merge(value, more, (held, added) -> held + added == 0 ? null : held + added);
  }

  @Override
  final void change(Column values, int row, int sign) {
    plus(Cells.key(values, row), sign);
  }

  @Override
  final void absorb(Additive later) {
    ((SortedValues) later).counts.forEach(this::plus);
  }

  @Override
  public long bytes() {
    return super.bytes() + ENTRY_BYTES * counts.size();
  }

  /** {@code MAX}, or with a sign of -1 {@code MIN}, where rows must be able to leave. */
  static final class Extreme extends SortedValues {
    private final int sign;

    Extreme(int argument, int sign) {
      super(argument);
      this.sign = sign;
    }

    @Override
    public @Nullable Object result() {
      return counts.isEmpty() ? null : sign < 0 ? counts.firstKey() : counts.lastKey();
    }
  }

  /** {@code top}. */
  static final class Greatest extends SortedValues {
    private final DataType valueType;
    private final long most;

    Greatest(int argument, DataType valueType, long most) {
      super(argument);
      this.valueType = valueType;
      this.most = most;
    }

    @Override
    public Object result() {
      StringJoiner text = new StringJoiner(",");
      long left = most;
      for (Map.Entry<Object, Long> entry : counts.descendingMap().entrySet()) {
        if (left == 0) {
          break;
        }
        String value = Cells.text(entry.getKey(), valueType);
        for (long i = 0; i < entry.getValue() && left > 0; i++, left--) {
          text.add(value);
        }
      }
      return text.toString();
    }
  }

  /** {@code median}. It walks from where the middle last was, which is a step or two away. */
  static final class Median extends SortedValues {
    private @Nullable Object middle;

    /** How many values are less than {@link #middle}. */
    private long below;

    Median(int argument) {
      super(argument);
    }

    @Override
    void plus(Object value, long more) {
      super.plus(value, more);
      below += middle != null && CellOrder.compare(value, middle) < 0 ? more : 0;
    }

    @Override
    public @Nullable Object result() {
      if (count == 0) {
        return null;
      }
      double lower = valueAt((count - 1) / 2);
      return count % 2 == 1 ? lower : lower / 2 + valueAt(count / 2) / 2;
    }

    private double valueAt(long rank) {
      Object value = middle == null ? counts.firstKey() : middle;
      while (below > rank) {
        Map.Entry<Object, Long> previous = requireNonNull(counts.lowerEntry(value));
        value = previous.getKey();
        below -= previous.getValue();
      }
      while (below + counts.getOrDefault(value, 0L) <= rank) {
        below += counts.getOrDefault(value, 0L);
        value = requireNonNull(counts.higherKey(value));
      }
      middle = value;
      return ((Number) value).doubleValue();
    }
  }
}
