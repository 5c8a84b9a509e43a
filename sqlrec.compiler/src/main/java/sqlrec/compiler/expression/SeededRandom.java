package sqlrec.compiler.expression;

import java.util.Random;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.compiler.operator.QueryRun;

/** {@code RAND(seed)} and {@code RAND_INTEGER(seed, bound)}. Generated code calls it. */
public final class SeededRandom {
  private SeededRandom() {}

  /**
   * The generator for a row.
   *
   * @param cell where the run keeps one sequence for all rows, or -1 if each row has its own seed
   */
  public static Random of(QueryRun run, int cell, long seed) {
    if (cell >= 0 && run.get(cell) instanceof Random kept) {
      return kept;
    }
    // Without the mixing, neighbouring seeds would give nearly the same first number.
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    if (cell >= 0) {
      run.set(cell, random);
    }
    return random;
  }

  public static int bound(long bound) {
    if (bound < 1 || bound > Integer.MAX_VALUE) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE, "RAND_INTEGER needs a positive INTEGER as its bound, not " + bound);
    }
    return (int) bound;
  }
}
