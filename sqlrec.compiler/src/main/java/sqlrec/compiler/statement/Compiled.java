package sqlrec.compiler.statement;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Schema;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.Effects;
import sqlrec.compiler.query.Query;

/**
 * A statement's action, and what ordering and checking need to know of it.
 *
 * @param schema of the table that it yields, or null if there is none or it is not known
 * @param slots the cache tables that it reads as data
 * @param decidingSlots those that it reads for a condition
 */
public record Compiled(
    Action action,
    @Nullable Schema schema,
    Effects effects,
    Set<Integer> slots,
    Set<Integer> decidingSlots,
    boolean isUnion) {
  static Compiled of(Action action, Effects effects) {
    return new Compiled(action, null, effects, Set.of(), Set.of(), false);
  }

  static Compiled of(Query query) {
    return new Compiled(
        new Action.Select(query),
        query.schema(),
        new Effects(query.tables(), Set.of(), false, false),
        query.slots(),
        Set.of(),
        query.isUnion());
  }

  Compiled as(Action wrapper, @Nullable Schema yields, Effects more) {
    return new Compiled(wrapper, yields, effects.and(more), slots, decidingSlots, isUnion);
  }

  /** The slot that the statement binds, or -1. */
  public int boundSlot() {
    return action instanceof Action.Bind bind ? bind.slot() : -1;
  }
}
