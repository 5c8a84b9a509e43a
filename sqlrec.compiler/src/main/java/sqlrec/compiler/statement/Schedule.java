package sqlrec.compiler.statement;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import sqlrec.api.SqlText;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.Step;
import sqlrec.compiler.program.StepMeters;

/** Works out, from data flow alone, which statements wait for which and which may be degraded. */
public final class Schedule {
  private Schedule() {}

  /** Where a cache table's rows end up; a later constant overrules an earlier one. */
  private enum Fate {
    UNUSED,
    UNION,
    RESULT
  }

  public static List<Step> of(
      List<Compiled> statements, List<SqlText> sources, List<StepMeters> meters) {
    int[] waitCounts = new int[statements.size()];
    Fate[] fates = fates(statements);
    List<Step> steps = new ArrayList<>();
    for (int i = 0; i < statements.size(); i++) {
      Compiled earlier = statements.get(i);
      int[] successors =
          IntStream.range(i + 1, statements.size())
              .filter(later -> waits(statements.get(later), earlier))
              .toArray();
      for (int later : successors) {
        waitCounts[later]++;
      }
      steps.add(
          new Step(
              sources.get(i),
              earlier.action(),
              waitCounts[i],
              successors,
              fates[i] == Fate.UNION,
              meters.get(i)));
    }
    return List.copyOf(steps);
  }

  static boolean canReturn(Action action) {
    return action instanceof Action.Return
        || (action instanceof Action.Branch branch
            && (canReturn(branch.then()) || canReturn(branch.otherwise())));
  }

  private static boolean waits(Compiled later, Compiled earlier) {
    return canReturn(later.action())
        || canReturn(earlier.action())
        || later.effects().conflictsWith(earlier.effects())
        || later.slots().contains(earlier.boundSlot())
        || later.decidingSlots().contains(earlier.boundSlot());
  }

  private static Fate[] fates(List<Compiled> statements) {
    Fate[] fates = new Fate[statements.size()];
    for (int i = fates.length - 1; i >= 0; i--) {
      fates[i] = Fate.UNUSED;
      int slot = statements.get(i).boundSlot();
      for (int later = i + 1; later < fates.length; later++) {
        Compiled reader = statements.get(later);
        Fate through =
            reader.decidingSlots().contains(slot)
                ? Fate.RESULT
                : reader.slots().contains(slot) ? fateThrough(reader, fates[later]) : Fate.UNUSED;
        fates[i] = through.compareTo(fates[i]) > 0 ? through : fates[i];
      }
    }
    return fates;
  }

  private static Fate fateThrough(Compiled reader, Fate ofItsTable) {
    if (reader.effects().actsOutside()) {
      return Fate.RESULT;
    }
    return reader.isUnion() ? Fate.UNION : reader.boundSlot() >= 0 ? ofItsTable : Fate.RESULT;
  }
}
