package sqlrec.udf.ranking;

import sqlrec.api.Cancellation;

/**
 * Greedy inference for a determinantal point process, by incremental Cholesky factorisation. A gain
 * is a squared quality times a residual of the similarity matrix. The two are kept apart and
 * compared as logarithms, so that no score is too large.
 *
 * <p>A residual only ever shrinks, so a candidate is brought up to date only when its old gain
 * would win. Most never are.
 */
final class Determinant {
  private static final double EPSILON = 1e-10;

  /** A residual below this is what rounding leaves of zero. */
  private static final double ROUNDING_NOISE = 1e-13;

  private final Candidates candidates;
  private final double sharpness;
  private final double[] scores;
  private final double[] residuals;
  private final double[] logResiduals;

  /** By candidate: its row of the factor, and how many pivots that has caught up with. */
  private final double[][] factors;

  private final int[] caughtUp;

  /** The picks that had a residual left, and the square root of each one's. */
  private final int[] pivots;

  private final double[] scales;
  private int pivotCount;

  private Determinant(Candidates candidates, double theta, int count) {
    this.candidates = candidates;
    sharpness = theta / (1 - theta);
    int size = candidates.size();
    scores = new double[size];
    residuals = new double[size];
    logResiduals = new double[size];
    for (int i = 0; i < size; i++) {
      scores[i] = candidates.score(i) < 0 ? EPSILON : candidates.score(i);
      residuals[i] = candidates.hasDirection(i) ? 1 : 0.5;
      logResiduals[i] = candidates.hasDirection(i) ? 0 : Math.log(0.5);
    }
    factors = new double[size][];
    caughtUp = new int[size];
    // The similarity matrix has rank dimension + 1 at most: after so many picks nothing is left.
    pivots = new int[Math.min(count, candidates.dimension() + 1)];
    scales = new double[pivots.length];
  }

  static int[] pick(Candidates candidates, double theta, int count, Cancellation cancellation) {
    Determinant state = new Determinant(candidates, theta, count);
    boolean[] used = new boolean[candidates.size()];
    int[] picks = new int[count];
    for (int position = 0; position < count; position++) {
      cancellation.checkCancelled();
      picks[position] = state.best(used);
      used[picks[position]] = true;
      state.pivotOn(picks[position]);
    }
    return picks;
  }

  private int best(boolean[] used) {
    int best = -1;
    for (int i = 0; i < used.length; i++) {
      if (!used[i] && (best < 0 || beats(i, best))) {
        catchUp(i);
        best = best < 0 || beats(i, best) ? i : best;
      }
    }
    return best;
  }

  private boolean beats(int one, int other) {
    return residuals[one] > 0
        && (residuals[other] == 0
            || sharpness * (scores[one] - scores[other]) > logResiduals[other] - logResiduals[one]);
  }

  private void pivotOn(int pick) {
    if (residuals[pick] > 0) {
      double least = EPSILON * Math.exp(-sharpness * scores[pick]);
      scales[pivotCount] = Math.sqrt(Math.max(residuals[pick], least));
      pivots[pivotCount++] = pick;
    }
  }

  /** Takes out of a candidate's residual what the picks since its last turn explain. */
  private void catchUp(int i) {
    if (pivotCount > candidates.dimension()) {
      residuals[i] = 0;
    }
    if (caughtUp[i] == pivotCount || residuals[i] == 0) {
      return;
    }
    if (caughtUp[i] == 0) {
      factors[i] = new double[pivots.length];
    }
    double[] own = factors[i];
    double residual = residuals[i];
    for (int step = caughtUp[i]; step < pivotCount; step++) {
      double[] pivot = factors[pivots[step]];
      double unexplained = (1 + candidates.cosine(pivots[step], i)) / 2;
      for (int earlier = 0; earlier < step; earlier++) {
        unexplained -= pivot[earlier] * own[earlier];
      }
      own[step] = unexplained / scales[step];
      residual -= own[step] * own[step];
    }
    caughtUp[i] = pivotCount;
    residuals[i] = residual < ROUNDING_NOISE ? 0 : residual;
    logResiduals[i] = Math.log(residuals[i]);
  }
}
