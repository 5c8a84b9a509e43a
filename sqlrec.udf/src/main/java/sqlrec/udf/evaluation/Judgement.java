package sqlrec.udf.evaluation;

import java.util.Arrays;
import java.util.BitSet;
import sqlrec.api.Cancellation;
import sqlrec.api.table.Column;
import sqlrec.udf.table.KeyIndex;

/**
 * How well each user's first k items match the truth. Users are those of the truth, numbered in the
 * order that it first has them, so two judgements by one truth number them alike.
 */
final class Judgement {
  private final Pairs truth;
  private final int cutoff;
  private final KeyIndex users;
  private final KeyIndex items;

  /** The distinct pairs of a user's and an item's number, sorted. */
  private final long[] relevant;

  private final int[] firstRows;
  private final int[] relevantCounts;
  private final int[] hits;
  private final double[] gains;
  private final double[] precisionSums;

  Judgement(Pairs lists, Pairs truth, int cutoff, Cancellation cancellation) {
    this.truth = truth;
    this.cutoff = cutoff;
    users = new KeyIndex(truth.users().type(), lists.users().type(), 0);
    items = new KeyIndex(truth.items().type(), lists.items().type(), 0);
    firstRows = new int[truth.size()];
    relevant = readTruth(cancellation);
    relevantCounts = new int[userCount()];
    for (long pair : relevant) {
      relevantCounts[(int) (pair >>> Integer.SIZE)]++;
    }
    hits = new int[userCount()];
    gains = new double[userCount()];
    precisionSums = new double[userCount()];
    readLists(lists, cancellation);
  }

  int userCount() {
    return users.size();
  }

  Column userColumn() {
    return truth.users().select(firstRows, userCount());
  }

  int hits(int user) {
    return hits[user];
  }

  double of(Metric metric, int user) {
    int reachable = Math.min(cutoff, relevantCounts[user]);
    return switch (metric) {
      case NDCG -> gains[user] / idealGain(reachable);
      case PRECISION -> (double) hits[user] / cutoff;
      case RECALL -> (double) hits[user] / relevantCounts[user];
      case MAP -> precisionSums[user] / reachable;
    };
  }

  double[] ofAll(Metric metric) {
    double[] values = new double[userCount()];
    Arrays.setAll(values, user -> of(metric, user));
    return values;
  }

  private long[] readTruth(Cancellation cancellation) {
    long[] pairs = new long[truth.size()];
    int count = 0;
    for (int row = 0; row < truth.size(); row++) {
      Pairs.checkNowAndThen(row, cancellation);
      if (!truth.users().isNull(row) && !truth.items().isNull(row)) {
        int known = users.size();
        int user = users.add(truth.users(), row);
        if (user == known) {
          firstRows[user] = row;
        }
        pairs[count++] = pair(user, items.add(truth.items(), row));
      }
    }
    Arrays.sort(pairs, 0, count);
    int distinct = 0;
    for (int i = 0; i < count; i++) {
      if (distinct == 0 || pairs[i] != pairs[distinct - 1]) {
        pairs[distinct++] = pairs[i];
      }
    }
    return Arrays.copyOf(pairs, distinct);
  }

  /** A repeated or NULL item takes its place in the list, and earns nothing. */
  private void readLists(Pairs lists, Cancellation cancellation) {
    int[] lengths = new int[userCount()];
    BitSet found = new BitSet(relevant.length);
    for (int row = 0; row < lists.size(); row++) {
      Pairs.checkNowAndThen(row, cancellation);
      int user = users.numberOf(lists.users(), row);
      if (user == KeyIndex.ABSENT || lengths[user] == cutoff) {
        continue;
      }
      int rank = ++lengths[user];
      int item = items.numberOf(lists.items(), row);
      int place = item == KeyIndex.ABSENT ? -1 : Arrays.binarySearch(relevant, pair(user, item));
      if (place >= 0 && !found.get(place)) {
        found.set(place);
        hits[user]++;
        gains[user] += gainAt(rank);
        precisionSums[user] += (double) hits[user] / rank;
      }
    }
  }

  private static long pair(int user, int item) {
    return ((long) user << Integer.SIZE) | item;
  }

  private static double gainAt(int rank) {
    return Math.log(2) / Math.log(rank + 1.0);
  }

  private static double idealGain(int length) {
    double gain = 0;
    for (int rank = 1; rank <= length; rank++) {
      gain += gainAt(rank);
    }
    return gain;
  }
}
