package sqlrec.compiler.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.compiler.analysis.feature.FeatureWindows;
import sqlrec.compiler.analysis.feature.LastJoin;
import sqlrec.compiler.event.Arrangement;
import sqlrec.compiler.event.IndexNeed;
import sqlrec.compiler.event.Reach;
import sqlrec.compiler.operator.Narrowing;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.SlotScan;
import sqlrec.compiler.query.Query;
import sqlrec.compiler.query.TableAccess;
import sqlrec.compiler.request.DeployedQuery;
import sqlrec.compiler.request.EachRequestRow;
import sqlrec.compiler.request.Fed;
import sqlrec.parser.statement.DeployOptions;

/**
 * Plans a deployment. The leftmost table is the main one: the request's rows stand in for it, and
 * windows and joins read the stored rows through indexes. All else is planned as in any query.
 */
public final class RequestPlanner {
  /** The slot of the request's rows. */
  private static final int INPUT = 0;

  final Planner planner;
  final DeployOptions options;
  final TableAccess main;

  /** Where the one row being computed is, if it can be among the stored rows; otherwise -1. */
  final int ownRowCell;

  private final Map<List<Object>, Integer> cells = new LinkedHashMap<>();
  private final Map<Integer, IndexNeed> needs = new LinkedHashMap<>();
  private final Set<String> windowNames = new TreeSet<>();
  private boolean isSeenByStoredRows;

  /** A query for request mode, whose one input has the name and the columns of a table. */
  public record Served(Query query, TableAccess main) {}

  private RequestPlanner(
      Planner planner, RelNode query, DeployOptions options, boolean storesOwnRow) {
    this.planner = planner;
    this.options = options;
    this.main = StoredRows.tableOf(query);
    boolean rereads = Collections.frequency(Unservable.scannedBy(query), main) > 1;
    this.ownRowCell = rereads || storesOwnRow ? planner.state.newCell() : -1;
  }

  /** Throws, naming the clause, if the query cannot serve requests. */
  public static Served plan(RelRoot root, DeployOptions options) {
    return plan(root, options, false);
  }

  private static Served plan(RelRoot root, DeployOptions options, boolean storesOwnRow) {
    List<RequestPlanner> made = new ArrayList<>(1);
    Query query =
        Planner.plan(
            root,
            (planner, rel) -> {
              made.add(new RequestPlanner(planner, rel, options, storesOwnRow));
              return made.getFirst().whole(rel);
            });
    RequestPlanner request = made.getFirst();
    if (request.isSeenByStoredRows && request.ownRowCell < 0) {
      return plan(root, options, true);
    }
    return new Served(
        new DeployedQuery(
            query, List.copyOf(request.needs.values()), List.copyOf(request.needs.keySet())),
        request.main);
  }

  /** Notes that an index is read, and gives the cell in which it will be. */
  int index(TableAccess table, Arrangement arrangement, Reach reach) {
    planner.state.reads(table, false);
    int cell = cells.computeIfAbsent(List.of(table, arrangement), _ -> planner.state.newCell());
    needs.merge(
        cell,
        new IndexNeed(table, arrangement, reach.plus(options.rangeBias(), options.rowsBias())),
        (one, other) -> new IndexNeed(table, arrangement, one.reach().widenedTo(other.reach())));
    return cell;
  }

  /** Notes that a stored row's window may hold the request's row, if this is the main table. */
  void mayLookAhead(TableAccess table) {
    isSeenByStoredRows |= table.equals(main);
  }

  /** Notes a window, and says whether it is a long one. */
  boolean isLong(String window) {
    windowNames.add(window.toLowerCase(Locale.ROOT));
    return options.longWindows().contains(window.toLowerCase(Locale.ROOT));
  }

  /** A node as it is computed for the request's rows. */
  RelNode served(RelNode rel) {
    return switch (rel) {
      case TableScan _ -> new Prebuilt(rel, needed -> requestRows(rel, needed));
      case Project _, Filter _ -> rel.copy(rel.getTraitSet(), List.of(served(rel.getInput(0))));
      case FeatureWindows windows ->
          new Prebuilt(
              rel,
              needed ->
                  new RequestWindowPlanner(this, windows, null)
                      .plan(served(windows.getInput(0)), needed));
      case LastJoin join -> new RequestJoinPlanner(this, join, null).with(served(join.getLeft()));
      case Join join when isLookup(join) ->
          join.copy(join.getTraitSet(), List.of(served(join.getLeft()), join.getRight()));
      default -> throw Unservable.clause(rel);
    };
  }

  /** Whether a condition finds the rows of a join's right side by their primary key. */
  static boolean isByPrimaryKey(RelNode left, RelNode right, RexNode condition) {
    int key = LastJoinPlanner.primaryKey(right);
    int width = left.getRowType().getFieldCount();
    return key >= 0
        && Equality.across(RelOptUtil.conjunctions(condition), width).stream()
            .anyMatch(equality -> equality.isOn(width + key));
  }

  static boolean isLookup(Join join) {
    return !join.getJoinType().generatesNullsOnLeft()
        && Pushdown.storedTable(join.getRight()) != null
        && isByPrimaryKey(join.getLeft(), join.getRight(), join.getCondition());
  }

  private Operator whole(RelNode query) {
    Unservable.checkSubqueries(query);
    planner.state.reads(main, false);
    planner.state.readsSlot(INPUT);
    Operator plan =
        ownRowCell < 0
            ? planner.planAll(served(query))
            : new EachRequestRow(
                INPUT,
                ownRowCell,
                planner.state.withoutPrefetch(() -> planner.planAll(served(query))));
    for (String name : options.longWindows()) {
      if (!windowNames.contains(name)) {
        throw new SqlRecException(
            ErrorCode.NOT_FOUND,
            "long_windows names `"
                + name
                + "`, and the query uses no such window"
                + Spelling.hint(name, windowNames));
      }
    }
    return plan;
  }

  private Operator requestRows(RelNode scan, ImmutableBitSet needed) {
    Narrowing columns = Planner.narrow(scan, needed);
    planner.state.explain(
        "Request rows of " + main.definition().displayName() + " " + columns.schema().names());
    return ownRowCell < 0 ? new SlotScan(INPUT, columns) : new Fed(ownRowCell, columns);
  }
}
