package sqlrec.udf.ranking;

import java.util.Arrays;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;
import sqlrec.udf.table.Tags;

/** Follows one rule while one page is filled, and tells by how much a candidate would miss it. */
sealed interface RuleCheck {
  /** The page is the array of the rows placed so far, which the caller goes on filling. */
  static RuleCheck of(Rule rule, Table input, int[] page) {
    Column column = input.column(rule.column());
    return rule.value().isEmpty()
        ? new EachValue(rule, column, page)
        : new OneValue(rule, column, page);
  }

  /** Moves on to a position. It is called for each in turn, from 0. */
  void advanceTo(int position);

  /** The sum of the misses in the windows that cover the position, were the row placed there. */
  long misses(int row);

  /** Counts the rows that hold the rule's value, so a position has only two possible costs. */
  final class OneValue implements RuleCheck {
    private final Rule rule;
    private final Tags tags;
    private final int wanted;
    private final int[] page;
    private final int[] holdersBefore;
    private long missesWith;
    private long missesWithout;

    OneValue(Rule rule, Column column, int[] page) {
      this.rule = rule;
      this.tags = new Tags(column);
      this.wanted = tags.numberOf(rule.value());
      this.page = page;
      this.holdersBefore = new int[page.length];
    }

    @Override
    public void advanceTo(int position) {
      if (position > 0) {
        holdersBefore[position] = holdersBefore[position - 1] + (holds(page[position - 1]) ? 1 : 0);
      }
      missesWith = 0;
      missesWithout = 0;
      for (int start = rule.earliestStart(position); start <= rule.latestStart(position); start++) {
        int count = holdersBefore[position] - holdersBefore[start];
        missesWith += rule.miss(count + 1);
        missesWithout += rule.miss(count);
      }
    }

    @Override
    public long misses(int row) {
      return holds(row) ? missesWith : missesWithout;
    }

    private boolean holds(int row) {
      for (int tag : tags.of(row)) {
        if (tag == wanted) {
          return true;
        }
      }
      return false;
    }
  }

  /** Counts every value. A window's worst miss is that of its commonest or its rarest value. */
  final class EachValue implements RuleCheck {
    private final Rule rule;
    private final Tags tags;
    private final int[] page;
    private int position;

    /** By tag: its count in the window being measured; all 0 between candidates. */
    private int[] counts = {};

    /** The tags whose count is not 0. */
    private int[] present = {};

    private int presentCount;
    private int highestCount;

    /**
     * By tag: the misses of a row with that tag alone, and the position, plus one, they hold for.
     */
    private long[] knownMisses = {};

    private int[] knownAt = {};

    EachValue(Rule rule, Column column, int[] page) {
      this.rule = rule;
      this.tags = new Tags(column);
      this.page = page;
    }

    @Override
    public void advanceTo(int position) {
      this.position = position;
    }

    @Override
    public long misses(int row) {
      if (rule.latestStart(position) < rule.earliestStart(position)) {
        return 0;
      }
      int[] own = tags.of(row);
      if (own.length != 1) {
        return own.length == 0 ? 0 : measure(own);
      }
      makeRoom();
      int tag = own[0];
      if (knownAt[tag] != position + 1) {
        // Not in one statement: measuring may replace the array.
        long misses = measure(own);
        knownMisses[tag] = misses;
        knownAt[tag] = position + 1;
      }
      return knownMisses[tag];
    }

    /** The windows all end at the candidate, so each is the next later one and one more row. */
    private long measure(int[] own) {
      int earliest = rule.earliestStart(position);
      int latest = rule.latestStart(position);
      long misses = 0;
      for (int start = position; start >= earliest; start--) {
        count(start == position ? own : tags.of(page[start]));
        if (start <= latest) {
          misses += worstMiss();
        }
      }
      while (presentCount > 0) {
        counts[present[--presentCount]] = 0;
      }
      highestCount = 0;
      return misses;
    }

    private void count(int[] rowTags) {
      makeRoom();
      for (int tag : rowTags) {
        if (counts[tag]++ == 0) {
          present[presentCount++] = tag;
        }
        highestCount = Math.max(highestCount, counts[tag]);
      }
    }

    private long worstMiss() {
      long worst = rule.miss(highestCount);
      if (rule.least() > 1) {
        for (int i = 0; i < presentCount; i++) {
          worst = Math.max(worst, rule.miss(counts[present[i]]));
        }
      }
      return worst;
    }

    private void makeRoom() {
      if (counts.length < tags.count()) {
        int capacity = Math.max(32, tags.count() * 2);
        counts = Arrays.copyOf(counts, capacity);
        present = Arrays.copyOf(present, capacity);
        knownMisses = Arrays.copyOf(knownMisses, capacity);
        knownAt = Arrays.copyOf(knownAt, capacity);
      }
    }
  }
}
