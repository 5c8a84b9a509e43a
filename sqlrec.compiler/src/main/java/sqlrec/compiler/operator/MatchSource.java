package sqlrec.compiler.operator;

import sqlrec.api.table.Table;
import sqlrec.compiler.query.Matches;

/** Finds, in a stored table, the matches of every row of a join's left input. */
public interface MatchSource {
  Found find(QueryRun run);

  /** The left input, and for each of its rows the number of its key among the matches, or -1. */
  record Found(Table left, int[] keys, Matches matches) {}
}
