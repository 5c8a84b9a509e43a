package sqlrec.compiler.operator.join;

import sqlrec.compiler.operator.KeyFetch;
import sqlrec.compiler.operator.MatchSource;
import sqlrec.compiler.operator.QueryRun;

/** A lookup for a filter: a key that is asked for twice still gives its rows once. */
public record DistinctKeys(KeyFetch fetch) implements MatchSource {
  @Override
  public Found find(QueryRun run) {
    Found found = fetch.find(run);
    int[] keys = found.keys().clone();
    for (int row = 0, next = 0; row < keys.length; row++) {
      keys[row] = keys[row] == next ? next++ : -1;
    }
    return new Found(found.left(), keys, found.matches());
  }
}
