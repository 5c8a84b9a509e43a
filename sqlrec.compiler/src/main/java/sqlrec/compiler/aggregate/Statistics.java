package sqlrec.compiler.aggregate;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.compiler.operator.order.CellOrder;

/** The states of the rarer aggregates. All skip NULLs, and of rows that tie keep the first. */
final class Statistics {
  private Statistics() {}

  /** {@code ARG_MAX(value, key)}, or with a sign of -1 {@code ARG_MIN}. */
  static final class AtExtreme implements RowFold.State {
    private final int sign;
    private @Nullable Object value;
    private @Nullable Object key;

    AtExtreme(int sign) {
      this.sign = sign;
    }

    @Override
    public void add(@Nullable Object[] arguments) {
      if (arguments[1] != null
          && (key == null || Integer.signum(CellOrder.compare(arguments[1], key)) == sign)) {
        value = arguments[0];
        key = arguments[1];
      }
    }

    @Override
    public @Nullable Object result() {
      return value;
    }
  }

  /** The most frequent value. */
  static final class Mode implements RowFold.State {
    private final Map<Object, Long> counts = new LinkedHashMap<>();

    @Override
    public void add(@Nullable Object[] arguments) {
      Object cell = arguments[0];
      if (cell != null) {
        counts.merge(cell, 1L, Long::sum);
      }
    }

    @Override
    public @Nullable Object result() {
      return counts.entrySet().stream()
          .reduce((best, next) -> next.getValue() > best.getValue() ? next : best)
          .map(Map.Entry::getKey)
          .orElse(null);
    }
  }

  /** Takes a fraction and a value, in the order of the values. */
  static final class Percentile implements RowFold.State {
    private final boolean interpolates;
    private final List<Object> values = new ArrayList<>();
    private @Nullable Object fraction;

    Percentile(boolean interpolates) {
      this.interpolates = interpolates;
    }

    @Override
    public void add(@Nullable Object[] arguments) {
      fraction = arguments[0];
      Object cell = arguments[1];
      if (cell != null) {
        values.add(cell);
      }
    }

    @Override
    public @Nullable Object result() {
      if (values.isEmpty()) {
        return null;
      }
      // Exact, since 0.07 × 100 is a little over 7 as a double.
      BigDecimal share = new BigDecimal(requireNonNull(fraction).toString());
      if (!interpolates) {
        BigDecimal count = share.multiply(BigDecimal.valueOf(values.size()));
        return values.get(Math.max(0, count.setScale(0, RoundingMode.CEILING).intValue() - 1));
      }
      double place = share.multiply(BigDecimal.valueOf(values.size() - 1L)).doubleValue();
      double below = ((Number) values.get((int) place)).doubleValue();
      double above = ((Number) values.get((int) Math.ceil(place))).doubleValue();
      return below == above ? below : below + (above - below) * (place - Math.floor(place));
    }
  }

  /** The functions of pairs of numbers, by Welford's method. */
  static final class Comoments implements RowFold.State {
    private final String function;
    private long count;
    private double meanY;
    private double meanX;
    private double squaresY;
    private double squaresX;
    private double products;

    Comoments(String function) {
      this.function = function;
    }

    @Override
    public void add(@Nullable Object[] arguments) {
      if (arguments[0] instanceof Number y && arguments[1] instanceof Number x) {
        count++;
        double distanceY = y.doubleValue() - meanY;
        double distanceX = x.doubleValue() - meanX;
        meanY += distanceY / (double) count;
        meanX += distanceX / (double) count;
        squaresY += distanceY * (y.doubleValue() - meanY);
        squaresX += distanceX * (x.doubleValue() - meanX);
        products += distanceY * (x.doubleValue() - meanX);
      }
    }

    @Override
    public @Nullable Object result() {
      if (count == 0) {
        return null;
      }
      return switch (function) {
        case "COVAR_POP" -> products / (double) count;
        case "COVAR_SAMP" -> count == 1 ? null : products / (double) (count - 1);
        case "REGR_SXX" -> squaresX;
        case "REGR_SYY" -> squaresY;
        default ->
            squaresX == 0 || squaresY == 0 ? null : products / Math.sqrt(squaresX * squaresY);
      };
    }
  }
}
