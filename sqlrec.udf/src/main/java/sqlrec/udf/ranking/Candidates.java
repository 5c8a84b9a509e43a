package sqlrec.udf.ranking;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.FloatVector;
import sqlrec.api.table.Table;
import sqlrec.udf.support.Numbers;
import sqlrec.udf.support.Refusals;
import sqlrec.udf.support.Vectors;

/** The rows of a table that have both a vector and a score. For one thread. */
final class Candidates {
  private static final double NEGLIGIBLE_LENGTH = 1e-10;

  private final Column vectorCells;
  private final int[] rows;
  private final double[] scores;
  private final boolean[] hasDirection;

  /** Vectors of floats are read where they lie, and divided by these lengths. */
  private final @Nullable FloatVector[] floats;

  private final double[] lengths;

  /** Copies, made on first use, and scaled to unit length if they have a direction. */
  private final double[][] vectors;

  private int size;
  private int dimension;

  Candidates(Table table, int vectorColumn, int scoreColumn) {
    vectorCells = table.column(vectorColumn);
    rows = new int[table.rowCount()];
    scores = new double[rows.length];
    hasDirection = new boolean[rows.length];
    floats = new FloatVector[rows.length];
    lengths = new double[rows.length];
    vectors = new double[rows.length][];
    Column scoreCells = table.column(scoreColumn);
    for (int row = 0; row < rows.length; row++) {
      Object score = scoreCells.get(row);
      if (score != null && vectorCells.getObject(row) instanceof List<?> vector) {
        add(
            row,
            vector,
            score instanceof Number number
                ? number.doubleValue()
                : Numbers.real(table.schema().name(scoreColumn), (String) score));
      }
    }
  }

  private void add(int row, List<?> vector, double score) {
    int candidate = size++;
    rows[candidate] = row;
    scores[candidate] = score;
    dimension = candidate == 0 ? vector.size() : dimension;
    Vectors.requireSameDimension(dimension, vector.size());
    double squares =
        vector instanceof FloatVector ? Vectors.dot(vector, vector) : cosine(candidate, candidate);
    if (!Double.isFinite(score) || !Double.isFinite(squares)) {
      throw Refusals.badValue("the vector or score of row " + (row + 1) + " is NaN or infinite");
    }
    hasDirection[candidate] = Math.sqrt(squares) > NEGLIGIBLE_LENGTH;
    lengths[candidate] = hasDirection[candidate] ? Math.sqrt(squares) : 1;
    floats[candidate] = vector instanceof FloatVector unboxed ? unboxed : null;
  }

  int size() {
    return size;
  }

  int dimension() {
    return dimension;
  }

  /** Where a candidate is in the table. */
  int row(int candidate) {
    return rows[candidate];
  }

  double score(int candidate) {
    return scores[candidate];
  }

  boolean hasDirection(int candidate) {
    return hasDirection[candidate];
  }

  double cosine(int one, int other) {
    FloatVector first = floats[one];
    FloatVector second = floats[other];
    return first != null && second != null
        ? Vectors.dot(first, second) / (lengths[one] * lengths[other])
        : Vectors.dot(vector(one), vector(other));
  }

  private double[] vector(int candidate) {
    if (vectors[candidate] == null) {
      vectors[candidate] =
          Vectors.components((List<?>) requireNonNull(vectorCells.getObject(rows[candidate])));
      Vectors.normalise(vectors[candidate], NEGLIGIBLE_LENGTH);
    }
    return vectors[candidate];
  }
}
