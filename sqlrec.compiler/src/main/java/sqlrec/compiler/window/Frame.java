package sqlrec.compiler.window;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.operator.order.RowOrder;

/**
 * A window's frame.
 *
 * @param lower how far the frame's first row lies after the current one; null is unbounded
 * @param key what a {@code RANGE} with a distance measures
 */
public record Frame(
    boolean countsRows,
    @Nullable BigDecimal lower,
    @Nullable BigDecimal upper,
    RowOrder.@Nullable Key key) {
  /** For each place, the first place of its frame. */
  int[] starts(Partitions partitions) {
    return lower == null ? partitions.start : bounds(partitions, lower, false);
  }

  /** For each place, one past the last place of its frame. */
  int[] ends(Partitions partitions) {
    return upper == null ? partitions.end : bounds(partitions, upper, true);
  }

  private int[] bounds(Partitions partitions, BigDecimal distance, boolean isEnd) {
    int[] peers = isEnd ? partitions.peerEnd : partitions.peerStart;
    if (!countsRows && distance.signum() == 0) {
      return peers;
    }
    int[] bounds = new int[partitions.size()];
    if (countsRows) {
      long step =
          Math.clamp((long) distance.doubleValue(), -bounds.length, bounds.length)
              + (isEnd ? 1L : 0L);
      Arrays.setAll(
          bounds,
          place -> Math.clamp(place + step, partitions.start[place], partitions.end[place]));
      return bounds;
    }
    RowOrder.Key by = requireNonNull(key);
    Column column = partitions.rows.column(by.column());
    for (int place = 0, bound = 0; place < bounds.length; place++) {
      bound = Math.max(bound, partitions.start[place]);
      if (!column.isNull(place)) {
        BigDecimal edge = measure(column, place, by).add(distance);
        while (bound < partitions.end[place]
            && (column.isNull(bound)
                ? by.nullsFirst()
                : measure(column, bound, by).compareTo(edge) < (isEnd ? 1 : 0))) {
          bound++;
        }
      }
      bounds[place] = column.isNull(place) ? peers[place] : bound;
    }
    return bounds;
  }

  /** A cell on a scale that rises with the place, in the unit of the distance. */
  private static BigDecimal measure(Column column, int place, RowOrder.Key by) {
    BigDecimal value =
        switch (column.type().kind().storage()) {
          case LONG ->
              BigDecimal.valueOf(
                  column.getLong(place)
                      * (column.type().kind() == TypeKind.DATE
                          ? Duration.ofDays(1).toMillis()
                          : 1));
          case DOUBLE -> BigDecimal.valueOf(column.getDouble(place));
          case OBJECT -> (BigDecimal) requireNonNull(column.getObject(place));
        };
    return by.descending() ? value.negate() : value;
  }
}
