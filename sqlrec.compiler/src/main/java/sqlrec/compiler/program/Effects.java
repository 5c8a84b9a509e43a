package sqlrec.compiler.program;

import java.util.Collections;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sqlrec.compiler.query.TableAccess;

/**
 * What a statement or a function touches, as far as that orders it against others.
 *
 * @param isBarrier it waits for all before it and holds back all after it
 * @param actsOutside it writes, asserts or sets variables, so what feeds it counts as a result
 */
public record Effects(
    Set<TableAccess> reads, Set<TableAccess> writes, boolean isBarrier, boolean actsOutside) {
  public static final Effects NONE = new Effects(Set.of(), Set.of(), false, false);
  public static final Effects BARRIER = new Effects(Set.of(), Set.of(), true, true);

  public Effects and(Effects other) {
    return new Effects(
        union(reads, other.reads),
        union(writes, other.writes),
        isBarrier || other.isBarrier,
        actsOutside || other.actsOutside);
  }

  public boolean conflictsWith(Effects other) {
    return isBarrier
        || other.isBarrier
        || !Collections.disjoint(writes, other.reads)
        || !Collections.disjoint(writes, other.writes)
        || !Collections.disjoint(reads, other.writes);
  }

  private static Set<TableAccess> union(Set<TableAccess> some, Set<TableAccess> more) {
    return Stream.concat(some.stream(), more.stream()).collect(Collectors.toUnmodifiableSet());
  }
}
