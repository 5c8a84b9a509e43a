package sqlrec.compiler.summary;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.compiler.operator.order.CellOrder;

/** How often each value occurs. Subclasses say what follows from that. */
abstract class Frequencies extends Additive {
  /** A value's share of a hash table and of a tree, and the value itself if it is short. */
  private static final long ENTRY_BYTES = 128;

  private static final Comparator<Tally> COMMONEST_FIRST =
      (left, right) ->
          left.count != right.count
              ? Long.compare(right.count, left.count)
              : CellOrder.compare(left.value, right.value);

  final Map<Object, Tally> tallies = new HashMap<>();

  /** One value, and how often it occurs. */
  static final class Tally {
    final Object value;
    long count;

    Tally(Object value) {
      this.value = value;
    }
  }

  Frequencies(int argument) {
    super(argument);
  }

  /** Every change of a count comes through here. */
  void recount(Tally tally, long newCount) {
    tally.count = newCount;
  }

  @Override
  final void change(Column values, int row, int sign) {
    plus(Cells.key(values, row), sign);
  }

  @Override
  void absorb(Additive later) {
    for (Tally tally : ((Frequencies) later).tallies.values()) {
      plus(tally.value, tally.count);
    }
  }

  @Override
  public long bytes() {
    return super.bytes() + ENTRY_BYTES * tallies.size();
  }

  private void plus(Object value, long more) {
    Tally tally = tallies.computeIfAbsent(value, Tally::new);
    recount(tally, tally.count + more);
    if (tally.count == 0) {
      tallies.remove(value);
    }
  }

  /** {@code COUNT(DISTINCT x)}. */
  static final class Distinct extends Frequencies {
    Distinct(int argument) {
      super(argument);
    }

    @Override
    public Object result() {
      return (long) tallies.size();
    }
  }

  /** Shannon's entropy in bits. */
  static final class Entropy extends Frequencies {
    /** The sum of each count times its logarithm; kept up from the first reading on. */
    private @Nullable ExactSum terms;

    Entropy(int argument) {
      super(argument);
    }

    @Override
    void recount(Tally tally, long newCount) {
      if (terms != null) {
        terms.add(term(tally.count), -1);
        terms.add(term(newCount), 1);
      }
      super.recount(tally, newCount);
    }

    @Override
    public @Nullable Object result() {
      if (terms == null) {
        terms = new ExactSum();
        for (Tally tally : tallies.values()) {
          terms.add(term(tally.count), 1);
        }
      }
      return count == 0 ? null : (term(count) - terms.value()) / (double) count;
    }

    private static double term(long count) {
      return count < 2 ? 0 : (double) count * (StrictMath.log((double) count) / StrictMath.log(2));
    }
  }

  /** Frequencies in their order. */
  abstract static class Ranked extends Frequencies {
    /** Kept up from the first reading on, so that a summary that is read once sorts once. */
    private @Nullable NavigableSet<Tally> ranking;

    Ranked(int argument) {
      super(argument);
    }

    @Override
    final void recount(Tally tally, long newCount) {
      if (ranking != null && tally.count > 0) {
        ranking.remove(tally);
      }
      super.recount(tally, newCount);
      if (ranking != null && newCount > 0) {
        ranking.add(tally);
      }
    }

    final NavigableSet<Tally> ranking() {
      if (ranking == null) {
        ranking = new TreeSet<>(COMMONEST_FIRST);
        ranking.addAll(tallies.values());
      }
      return ranking;
    }
  }

  /** {@code top1_ratio}. */
  static final class CommonestShare extends Ranked {
    CommonestShare(int argument) {
      super(argument);
    }

    @Override
    public Object result() {
      return count == 0 ? 0.0 : (double) ranking().first().count / (double) count;
    }
  }

  /** {@code topn_frequency}, which always has so many places. */
  static final class Commonest extends Ranked {
    private final DataType valueType;
    private final long places;

    Commonest(int argument, DataType valueType, long places) {
      super(argument);
      this.valueType = valueType;
      this.places = places;
    }

    @Override
    public Object result() {
      StringJoiner text = new StringJoiner(",");
      Iterator<Tally> commonest = ranking().iterator();
      for (long place = 0; place < places; place++) {
        text.add(commonest.hasNext() ? Cells.text(commonest.next().value, valueType) : "NULL");
      }
      return text.toString();
    }
  }
}
