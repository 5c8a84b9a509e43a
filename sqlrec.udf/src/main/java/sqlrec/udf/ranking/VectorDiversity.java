package sqlrec.udf.ranking;

import java.util.Arrays;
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
  private interface Picker {
    /** Returns {@code count} distinct candidates, in order. */
    int[] pick(Candidates candidates, double balance, int count, Cancellation cancellation);
  }

  private VectorDiversity() {}

  public static TableCall determinantal(Parameters call) {
    return bind(
        call,
        call.real(3, theta -> theta >= 0 && theta < 1, "at least 0 and below 1"),
        Determinant::pick);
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
          Candidates candidates = new Candidates(input, vectors.get(run), scores.get(run));
          int[] picks =
              picker.pick(
                  candidates,
                  balance.get(run),
                  Math.min(maxLength.get(run), candidates.size()),
                  context);
          Arrays.setAll(picks, i -> candidates.row(picks[i]));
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

  /** From the second pick on, merits only fall, so one is updated only when it might win. */
  private static int[] pickByMarginalRelevance(
      Candidates candidates, double lambda, int count, Cancellation cancellation) {
    double[] merits = new double[candidates.size()];
    Arrays.setAll(merits, candidates::score);
    int[] compared = new int[merits.length];
    boolean[] used = new boolean[merits.length];
    int[] picks = new int[count];
    for (int position = 0; position < count; position++) {
      cancellation.checkCancelled();
      int best = -1;
      for (int i = 0; i < used.length; i++) {
        while (!used[i] && compared[i] < position && (best < 0 || merits[i] > merits[best])) {
          double likeness = candidates.cosine(picks[compared[i]++], i);
          merits[i] = Math.min(merits[i], lambda * candidates.score(i) - (1 - lambda) * likeness);
        }
        best = !used[i] && (best < 0 || merits[i] > merits[best]) ? i : best;
      }
      picks[position] = best;
      used[best] = true;
      if (position == 0) {
        Arrays.fill(merits, Double.POSITIVE_INFINITY);
      }
    }
    return picks;
  }
}
