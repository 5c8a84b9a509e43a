package sqlrec.udf.ranking;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import sqlrec.api.Cancellation;
import sqlrec.api.function.TableCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TypeKind;
import sqlrec.udf.support.Refusals;
import sqlrec.udf.support.Vectors;
import sqlrec.udf.table.Operand;
import sqlrec.udf.table.Parameters;

/** Picks rows greedily, trading each row's score against its likeness to those already picked. */
public final class VectorDiversity {
  private static final double EPSILON = 1e-10;

  /** A residual below this is what rounding leaves of zero. */
  private static final double ROUNDING_NOISE = 1e-13;

  private interface Picker {
    /** Returns {@code count} distinct candidates, in order. */
    int[] pick(Candidates candidates, double balance, int count, Cancellation cancellation);
  }

  private VectorDiversity() {}

  public static TableCall determinantal(Parameters call) {
    return bind(
        call,
        call.real(3, theta -> theta >= 0 && theta < 1, "at least 0 and below 1"),
        VectorDiversity::pickByDeterminant);
  }

  public static TableCall marginalRelevance(Parameters call) {
    return bind(
        call,
        call.real(3, lambda -> lambda >= 0 && lambda <= 1, "from 0 to 1"),
        VectorDiversity::pickByMarginalRelevance);
  }

  private static TableCall bind(Parameters call, Operand<Double> balance, Picker picker) {
    Operand<Integer> vectors = column(call, 1, Vectors::isVector, "arrays of numbers");
    Operand<Integer> scores = column(call, 2, VectorDiversity::isScore, "numbers");
    Operand<Integer> maxLength = call.integer(4, 1);
    return new TableCall(
        call.columnsOf(0),
        (context, run) -> {
          Table input = run.table(0);
          Candidates candidates = Candidates.of(input, vectors.get(run), scores.get(run));
          int[] picks =
              picker.pick(
                  candidates,
                  balance.get(run),
                  Math.min(maxLength.get(run), candidates.size()),
                  context);
          Arrays.setAll(picks, i -> candidates.rows()[picks[i]]);
          return input.select(picks, picks.length);
        });
  }

  private static boolean isScore(DataType type) {
    return type.kind().isNumber()
        || type.kind() == TypeKind.VARCHAR
        || type.kind() == TypeKind.NULL;
  }

  private static Operand<Integer> column(
      Parameters call, int position, Predicate<DataType> fits, String content) {
    Schema schema = call.table(0).schema();
    return call.column(position, call.table(0))
        .map(
            column -> {
              if (!fits.test(schema.type(column))) {
                throw Refusals.invalid(
                    "column `"
                        + schema.name(column)
                        + "` must hold "
                        + content
                        + ", not "
                        + schema.type(column));
              }
              return column;
            });
  }

  /**
   * Greedy inference for a determinantal point process, by incremental Cholesky factorisation. A
   * gain is a squared quality times a residual of the similarity matrix. The two are kept apart and
   * compared as logarithms, so that no score is too large.
   */
  private static int[] pickByDeterminant(
      Candidates candidates, double theta, int count, Cancellation cancellation) {
    double sharpness = theta / (1 - theta);
    double[] scores =
        Arrays.stream(candidates.scores()).map(score -> score < 0 ? EPSILON : score).toArray();
    double[] residuals =
        Arrays.stream(candidates.squaredLengths()).map(squared -> (1 + squared) / 2).toArray();
    List<double[]> factors = new ArrayList<>();
    boolean[] used = new boolean[candidates.size()];
    int[] picks = new int[count];
    for (int position = 0; position < count; position++) {
      cancellation.checkCancelled();
      int best = -1;
      for (int i = 0; i < used.length; i++) {
        if (!used[i]
            && (best < 0
                || (residuals[i] > 0
                    && (residuals[best] == 0
                        || sharpness * (scores[i] - scores[best])
                            > Math.log(residuals[best] / residuals[i]))))) {
          best = i;
        }
      }
      picks[position] = best;
      used[best] = true;
      if (residuals[best] > 0) {
        double pivot = Math.max(residuals[best], EPSILON * Math.exp(-sharpness * scores[best]));
        factors.add(eliminate(candidates, best, pivot, factors, residuals));
      }
    }
    return picks;
  }

  /** Takes what a pick explains out of every residual, and returns the factor that did so. */
  private static double[] eliminate(
      Candidates candidates, int pick, double pivot, List<double[]> factors, double[] residuals) {
    double[] factor = new double[residuals.length];
    Arrays.setAll(factor, i -> (1 + candidates.cosine(pick, i)) / 2);
    for (double[] earlier : factors) {
      for (int i = 0; i < factor.length; i++) {
        factor[i] -= earlier[pick] * earlier[i];
      }
    }
    // The similarity matrix has rank dimension + 1 at most: after so many picks nothing is left.
    boolean exhausted = factors.size() >= candidates.vectors()[pick].length;
    double scale = Math.sqrt(pivot);
    for (int i = 0; i < factor.length; i++) {
      factor[i] /= scale;
      double residual = residuals[i] - factor[i] * factor[i];
      residuals[i] = exhausted || residual < ROUNDING_NOISE ? 0 : residual;
    }
    return factor;
  }

  private static int[] pickByMarginalRelevance(
      Candidates candidates, double lambda, int count, Cancellation cancellation) {
    double[] scores = candidates.scores();
    double[] nearest = new double[candidates.size()];
    Arrays.fill(nearest, Double.NEGATIVE_INFINITY);
    boolean[] used = new boolean[candidates.size()];
    int[] picks = new int[count];
    for (int position = 0; position < count; position++) {
      cancellation.checkCancelled();
      int best = -1;
      double bestMerit = 0;
      for (int i = 0; i < used.length; i++) {
        if (used[i]) {
          continue;
        }
        double merit = scores[i];
        if (position > 0) {
          nearest[i] = Math.max(nearest[i], candidates.cosine(picks[position - 1], i));
          merit = lambda * scores[i] - (1 - lambda) * nearest[i];
        }
        if (best < 0 || merit > bestMerit) {
          best = i;
          bestMerit = merit;
        }
      }
      picks[position] = best;
      used[best] = true;
    }
    return picks;
  }
}
