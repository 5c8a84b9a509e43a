package sqlrec.compiler.operator.join;

import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Batches;
import sqlrec.compiler.operator.Kernel;
import sqlrec.compiler.operator.Narrowing;
import sqlrec.compiler.query.Matches;

/** Some columns of a join's two inputs, and their schema side by side. */
public record JoinSides(Narrowing left, Narrowing right, Schema schema) {
  /** A row of -1 stands for NULLs. */
  Table pair(Table leftRows, int[] leftPicks, Table rightRows, int[] rightPicks, int count) {
    return Batches.beside(
        Batches.selectOrNull(left.apply(leftRows), leftPicks, count),
        Batches.selectOrNull(right.apply(rightRows), rightPicks, count),
        schema);
  }

  Table pair(Table leftRows, int[] leftPicks, Matches matches, int[] keys, int[] ranks, int count) {
    return Batches.beside(
        left.apply(leftRows).select(leftPicks, count),
        matches.gather(right.schema(), right.columns(), keys, ranks, count),
        schema);
  }

  /** Each left row beside the first match of its key. */
  Table extend(Table leftRows, Matches matches, int[] keys) {
    return Batches.beside(
        left.apply(leftRows),
        matches.gather(right.schema(), right.columns(), keys, new int[keys.length], keys.length),
        schema);
  }

  /** Each left row beside the right input's only row. */
  Table extend(Table leftRows, Table rightRow) {
    int count = leftRows.rowCount();
    return Batches.beside(
        left.apply(leftRows), right.apply(rightRow).select(new int[count], count), schema);
  }

  /** What is left of a join's condition after its keys, and the columns that it reads. */
  public record Condition(JoinSides input, Kernel kernel) {}
}
