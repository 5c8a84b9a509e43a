package sqlrec.compiler.operator;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Table;

/**
 * A query inside an expression. It runs when the expression first needs it, and again for each
 * outer row if it reads that row's columns.
 *
 * @param bindings the cells that it reads those columns from
 * @param resultCell where its rows are kept for the whole run, or -1 if they depend on an outer row
 */
public record Subquery(Operator plan, List<Integer> bindings, int resultCell) {
  /** What starting a plan costs, beside the work on its rows. */
  public static final int COST_IN_ROWS = 20;

  /** The rows for one outer row, whose columns are the last of {@code operands}. */
  public Result run(QueryRun run, @Nullable Object[] operands) {
    if (resultCell >= 0 && run.get(resultCell) instanceof Result kept) {
      return kept;
    }
    run.context().charge(COST_IN_ROWS);
    for (int i = 0; i < bindings.size(); i++) {
      run.set(bindings.get(i), operands[operands.length - bindings.size() + i]);
    }
    long mark = run.memory().working();
    Result result = new Result(plan.collect(run), run.memory(), resultCell >= 0);
    if (resultCell >= 0) {
      run.memory().keepSince(mark);
      run.set(resultCell, result);
    } else {
      run.memory().releaseSince(mark);
    }
    return result;
  }

  /** A subquery's rows, and the ways in which an expression asks about them. */
  public static final class Result {
    private static final long SET_ENTRY_BYTES = 112;

    private final Table rows;
    private final QueryMemory memory;
    private final boolean isKept;
    private @Nullable Set<List<@Nullable Object>> complete;
    private final List<List<@Nullable Object>> withNulls = new ArrayList<>(0);

    Result(Table rows, QueryMemory memory, boolean isKept) {
      this.rows = rows;
      this.memory = memory;
      this.isKept = isKept;
    }

    public Table rows() {
      return rows;
    }

    public @Nullable Object scalar() {
      if (rows.rowCount() > 1) {
        throw new SqlRecException(
            ErrorCode.EXECUTION, "a subquery used as a value gave more than one row");
      }
      return rows.rowCount() == 0 ? null : rows.column(0).get(0);
    }

    /** {@code IN}, for the first of {@code operands}: null if only a NULL could have matched. */
    public @Nullable Boolean contains(@Nullable Object[] operands) {
      if (complete == null) {
        long mark = memory.working();
        memory.hold(SET_ENTRY_BYTES * rows.rowCount());
        if (isKept) {
          memory.keepSince(mark);
        } else {
          memory.releaseSince(mark);
        }
        complete = new HashSet<>();
        for (int row = 0; row < rows.rowCount(); row++) {
          List<@Nullable Object> key = keyOf(rows.row(row));
          (key.contains(null) ? withNulls : complete).add(key);
        }
      }
      List<@Nullable Object> wanted = keyOf(operands);
      if (complete.contains(wanted)) {
        return true;
      }
      boolean unknown =
          mightMatch(wanted, withNulls) || (wanted.contains(null) && mightMatch(wanted, complete));
      return unknown ? null : Boolean.FALSE;
    }

    private List<@Nullable Object> keyOf(@Nullable Object[] cells) {
      @Nullable Object[] key = new Object[rows.schema().size()];
      for (int i = 0; i < key.length; i++) {
        key[i] =
            cells[i] instanceof Double || cells[i] instanceof Float
                ? Double.valueOf(((Number) requireNonNull(cells[i])).doubleValue() + 0.0)
                : cells[i];
      }
      return Arrays.asList(key);
    }

    private static boolean mightMatch(
        List<@Nullable Object> wanted, Collection<List<@Nullable Object>> keys) {
      for (List<@Nullable Object> key : keys) {
        boolean differs = false;
        for (int i = 0; i < key.size(); i++) {
          differs |=
              key.get(i) != null
                  && wanted.get(i) != null
                  && !Objects.equals(key.get(i), wanted.get(i));
        }
        if (!differs) {
          return true;
        }
      }
      return false;
    }
  }
}
