package sqlrec.compiler.aggregate;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** An aggregate of a binary label and what a model predicted. It skips rows with a NULL. */
abstract class PredictionQuality implements RowFold.State {
  static final String AUC = "AUC";
  static final String LOG_LOSS = "LOG_LOSS";

  private final String function;

  private PredictionQuality(String function) {
    this.function = function;
  }

  abstract void add(boolean isPositive, double prediction);

  @Override
  public final void add(@Nullable Object[] arguments) {
    Object label = arguments[0];
    if (label != null && arguments[1] instanceof Number prediction) {
      add(isPositive(label), prediction.doubleValue());
    }
  }

  final SqlRecException refusal(String reason) {
    return new SqlRecException(ErrorCode.BAD_VALUE, function + ": " + reason);
  }

  private boolean isPositive(Object label) {
    if (label instanceof Boolean truth) {
      return truth;
    }
    double number = ((Number) label).doubleValue();
    if (number != 0 && number != 1) {
      throw refusal(
          "a label must be 0 or 1, not "
              + label
              + "; a condition such as `rating >= 4` also works");
    }
    return number == 1;
  }

  /** The chance that a positive row outscores a negative one, with a tie counting as half. */
  static final class AreaUnderCurve extends PredictionQuality {
    private final Scores positives = new Scores();
    private final Scores negatives = new Scores();

    AreaUnderCurve() {
      super(AUC);
    }

    @Override
    void add(boolean isPositive, double score) {
      if (Double.isNaN(score)) {
        throw refusal("a score is NaN");
      }
      (isPositive ? positives : negatives).add(score);
    }

    @Override
    public @Nullable Object result() {
      double[] high = positives.sorted();
      double[] low = negatives.sorted();
      if (high.length == 0 || low.length == 0) {
        return null;
      }
      long halves = 0;
      int below = 0;
      int notAbove = 0;
      for (double score : high) {
        while (below < low.length && low[below] < score) {
          below++;
        }
        while (notAbove < low.length && low[notAbove] <= score) {
          notAbove++;
        }
        halves += (long) below + notAbove;
      }
      return (double) halves / 2 / high.length / low.length;
    }
  }

  private static final class Scores {
    private double[] values = {};
    private int size;

    void add(double score) {
      if (size == values.length) {
        values = Arrays.copyOf(values, 2 * size + 2);
      }
      values[size++] = score;
    }

    double[] sorted() {
      Arrays.sort(values, 0, size);
      return Arrays.copyOf(values, size);
    }
  }

  /** The mean of the negative logarithm of the probability given to what happened. */
  static final class LogLoss extends PredictionQuality {
    /** As in scikit-learn, so that one certain mistake does not make the mean infinite. */
    private static final double LEAST_PROBABILITY = Math.ulp(1.0);

    private double sum;
    private long count;

    LogLoss() {
      super(LOG_LOSS);
    }

    @Override
    void add(boolean isPositive, double probability) {
      if (Double.isNaN(probability) || probability < 0 || probability > 1) {
        throw refusal("a probability must be from 0 to 1, not " + probability);
      }
      double ofOutcome = isPositive ? probability : 1 - probability;
      sum -= Math.log(Math.clamp(ofOutcome, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY));
      count++;
    }

    @Override
    public @Nullable Object result() {
      return count == 0 ? null : sum / (double) count;
    }
  }
}
