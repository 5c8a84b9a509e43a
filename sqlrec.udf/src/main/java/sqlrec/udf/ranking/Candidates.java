package sqlrec.udf.ranking;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.IntStream;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;
import sqlrec.udf.support.Numbers;
import sqlrec.udf.support.Refusals;
import sqlrec.udf.support.Vectors;

/**
 * The rows of a table that have both a vector and a score.
 *
 * @param rows where each candidate is in the table
 * @param vectors scaled to unit length, except those too short to have a direction
 * @param squaredLengths exactly 1 for a scaled vector, so that rounding breaks no tie
 */
record Candidates(int[] rows, double[][] vectors, double[] squaredLengths, double[] scores) {
  private static final double NEGLIGIBLE_LENGTH = 1e-10;

  static Candidates of(Table table, int vectorColumn, int scoreColumn) {
    Column vectorCells = table.column(vectorColumn);
    Column scoreCells = table.column(scoreColumn);
    int[] rows =
        IntStream.range(0, table.rowCount())
            .filter(row -> !vectorCells.isNull(row) && !scoreCells.isNull(row))
            .toArray();
    double[][] vectors = new double[rows.length][];
    double[] squaredLengths = new double[rows.length];
    double[] scores = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      double[] vector = Vectors.components((List<?>) requireNonNull(vectorCells.get(rows[i])));
      vectors[i] = vector;
      Vectors.requireSameDimension(vectors[0].length, vector.length);
      squaredLengths[i] = Vectors.normalise(vector, NEGLIGIBLE_LENGTH) ? 1 : 0;
      Object score = requireNonNull(scoreCells.get(rows[i]));
      scores[i] =
          score instanceof Number number
              ? number.doubleValue()
              : Numbers.real(table.schema().name(scoreColumn), (String) score);
      if (!Double.isFinite(scores[i]) || !Double.isFinite(Vectors.dot(vector, vector))) {
        throw Refusals.badValue(
            "the vector or score of row " + (rows[i] + 1) + " is NaN or infinite");
      }
    }
    return new Candidates(rows, vectors, squaredLengths, scores);
  }

  int size() {
    return rows.length;
  }

  double cosine(int one, int other) {
    return Vectors.dot(vectors[one], vectors[other]);
  }
}
