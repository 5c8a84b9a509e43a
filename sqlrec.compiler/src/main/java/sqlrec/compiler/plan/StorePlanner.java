package sqlrec.compiler.plan;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.SqlQuery;
import sqlrec.api.connector.SqlTable;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.Values;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.expression.Constant;
import sqlrec.compiler.expression.KernelCompiler;
import sqlrec.compiler.operator.Batches;
import sqlrec.compiler.operator.BriefAttempt;
import sqlrec.compiler.operator.Kernel;
import sqlrec.compiler.operator.Narrowing;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.operator.StoreQuery;
import sqlrec.compiler.operator.StoreRequest;
import sqlrec.compiler.operator.StoredScan;
import sqlrec.compiler.query.TableAccess;
import sqlrec.compiler.remote.Inexact;

/**
 * Finds the largest parts of a plan that a SQL database can compute. Compiling reaches no store, so
 * each part also has the engine's own plan, for a database whose columns turn out not to suit it.
 */
final class StorePlanner {
  private final Planner planner;
  private final boolean inFunction;
  private final Set<RelNode> partials = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<RelNode> keptHere = Collections.newSetFromMap(new IdentityHashMap<>());

  /** A statement, and how many of its rows the engine still skips and keeps. */
  private record Written(
      StoreSelect select, SqlQuery query, ImmutableBitSet fields, long offset, long fetch) {}

  StorePlanner(Planner planner, boolean inFunction) {
    this.planner = planner;
    this.inFunction = inFunction;
  }

  /** Null if the engine is to run this node itself. */
  @Nullable Operator plan(RelNode rel, ImmutableBitSet needed, long limit) {
    SqlTable.Site site = siteOf(rel);
    if (site == null || planner.isRepeated() || keptHere.contains(rel)) {
      return null;
    }
    return switch (rel) {
      case Sort sort -> sort(sort, site, needed, limit);
      case Filter filter -> filter(filter, site, needed, limit);
      case Aggregate aggregate -> aggregate(aggregate, site, needed, limit);
      case Join _ -> whole(rel, site, needed, limit);
      case TableScan _ when limit != Planner.ALL_ROWS -> whole(rel, site, needed, limit);
      default -> null;
    };
  }

  /** A scan that reads only the needed columns, where the store speaks SQL. */
  Operator scan(StoredScan scan, ImmutableBitSet needed) {
    SqlTable sql = scan.table().sql();
    if (sql == null) {
      return scan;
    }
    List<SqlQuery.Selected> columns =
        needed.asList().stream()
            .map(column -> new SqlQuery.Selected(column, SqlQuery.Form.STORED, ""))
            .toList();
    SqlQuery query =
        new SqlQuery(
            "{table 0}",
            List.of(new SqlQuery.Read(columns, false, false)),
            List.of(),
            scan.schema(),
            needed.asList().stream()
                .<SqlQuery.@Nullable Origin>map(column -> new SqlQuery.Origin(0, column))
                .toList(),
            null);
    StoreRequest request =
        new StoreRequest(query, List.of(scan.table()), List.of(orNone(scan.filter())), List.of());
    planner.state.explainLater(() -> indented(request.explain().lines()));
    return new StoreQuery(
        request,
        new Narrowing(scan.schema(), Batches.range(needed.cardinality())),
        0,
        Planner.ALL_ROWS,
        new BriefAttempt(planner.state.newCell()),
        scan);
  }

  /**
   * Shows where a lookup goes, if the store speaks SQL. {@code keys} has them as its one column.
   */
  void explainLookup(TableAccess table, @Nullable RelNode keys) {
    if (table.sql() != null) {
      DataType type = table.definition().schema().type(table.definition().keyColumn());
      List<Object> known = keys == null ? List.of() : constantKeys(keys, type);
      planner.state.explainLater(
          () -> indented(table.explain(store -> store.explainLookup(known)).lines()));
    }
  }

  /** Empty unless all are constants that the key can hold. */
  private static List<Object> constantKeys(RelNode keys, DataType type) {
    Set<Object> known = new LinkedHashSet<>();
    for (RelNode row : keys instanceof LogicalUnion ? keys.getInputs() : List.of(keys)) {
      if (!(row instanceof Project project
          && Constant.of(project.getProjects().getFirst()) instanceof Constant(Object value))) {
        return List.of();
      }
      try {
        known.add(
            Values.convert(value, Types.of(project.getProjects().getFirst().getType()), type));
      } catch (SqlRecException _) {
        return List.of();
      }
    }
    return known.contains(null) ? List.of() : List.copyOf(known);
  }

  /** Whether one statement can give all rows of a node. */
  boolean takes(RelNode rel) {
    SqlTable.Site site = siteOf(rel);
    return site != null
        && write(rel, site, ImmutableBitSet.of(), List.of(), 0, Planner.ALL_ROWS) != null;
  }

  private @Nullable Operator whole(
      RelNode rel, SqlTable.Site site, ImmutableBitSet needed, long limit) {
    Written written = write(rel, site, needed, List.of(), 0, limit);
    return written == null ? null : send(rel, written, needed, limit);
  }

  /** What is selected beside the keys is computed here, of the rows that are left. */
  private @Nullable Operator sort(
      Sort sort, SqlTable.Site site, ImmutableBitSet needed, long limit) {
    List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
    if (sort.getInput() instanceof Project project
        && !project.containsOver()
        && project.getProjects().stream().allMatch(RexUtil::isDeterministic)
        && needed.except(ImmutableBitSet.of(sort.getCollation().getKeys())).asList().stream()
            .anyMatch(field -> !(project.getProjects().get(field) instanceof RexInputRef))) {
      List<RexNode> below = Rewrites.identity(project.getInput());
      List<RelFieldCollation> moved = new ArrayList<>();
      for (RelFieldCollation key : keys) {
        RexNode expression = project.getProjects().get(key.getFieldIndex());
        if (!below.contains(expression)) {
          below.add(expression);
        }
        moved.add(key.withFieldIndex(below.indexOf(expression)));
      }
      Sort first =
          LogicalSort.create(
              Rewrites.project(project.getInput(), below),
              RelCollations.of(moved),
              sort.offset,
              sort.fetch);
      return write(first, site, ImmutableBitSet.of(), limit) == null
          ? null
          : planner.state.nested(
              () ->
                  planner.project(
                      first,
                      needed.asList().stream().map(project.getProjects()::get).toList(),
                      Types.schemaOf(sort.getRowType(), needed),
                      limit));
    }
    Written written = write(sort, site, needed, limit);
    return written == null ? null : send(sort, written, needed, limit);
  }

  /** Over a table, the conditions that are not sent are still offered to its scan. */
  private @Nullable Operator filter(
      Filter filter, SqlTable.Site site, ImmutableBitSet needed, long limit) {
    Operator whole = whole(filter, site, needed, limit);
    if (whole != null || !takes(filter.getInput()) || isOverTable(filter)) {
      return whole;
    }
    List<RexNode> sent = new ArrayList<>();
    List<RexNode> rest = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(filter.getCondition())) {
      (takes(Rewrites.filter(filter.getInput(), List.of(conjunct))) ? sent : rest).add(conjunct);
    }
    return sent.isEmpty() || rest.isEmpty()
        ? null
        : planner.planHere(
            Rewrites.filter(Rewrites.filter(filter.getInput(), sent), rest), needed, limit);
  }

  private static boolean isOverTable(RelNode rel) {
    return rel instanceof Filter filter ? isOverTable(filter.getInput()) : rel instanceof TableScan;
  }

  private @Nullable Operator aggregate(
      Aggregate aggregate, SqlTable.Site site, ImmutableBitSet needed, long limit) {
    Operator whole = whole(aggregate, site, needed, limit);
    if (whole != null || partials.contains(aggregate)) {
      return whole;
    }
    AggregateSplit split;
    try {
      split = new AggregateSplit(aggregate);
    } catch (Inexact _) {
      return null;
    }
    partials.add(split.partial);
    keptHere.add(split.merge);
    return takes(split.partial)
        ? planner.state.nested(
            () ->
                planner.project(
                    split.merge,
                    needed.asList().stream().map(split.results::get).toList(),
                    Types.schemaOf(aggregate.getRowType(), needed),
                    limit))
        : null;
  }

  private @Nullable Written write(
      Sort sort, SqlTable.Site site, ImmutableBitSet needed, long limit) {
    return write(
        sort.getInput(),
        site,
        needed,
        sort.getCollation().getFieldCollations(),
        sort.offset == null ? 0 : Planner.count(sort.offset),
        Math.min(limit, sort.fetch == null ? Planner.ALL_ROWS : Planner.count(sort.fetch)));
  }

  /** Any one shard may have the whole page, so each gives all rows up to its end. */
  private @Nullable Written write(
      RelNode rel,
      SqlTable.Site site,
      ImmutableBitSet needed,
      List<RelFieldCollation> keys,
      long offset,
      long fetch) {
    ImmutableBitSet fields =
        needed.union(
            ImmutableBitSet.of(keys.stream().map(RelFieldCollation::getFieldIndex).toList()));
    long end = fetch > Planner.ALL_ROWS - offset ? Planner.ALL_ROWS : offset + fetch;
    try {
      // The engine would merge the groups of a partial aggregate, so none is sent inside another.
      StoreSelect select =
          new StoreSelect(
              rel, site, inFunction, each -> each.equals(rel) && partials.contains(each));
      return site.sharding() == null
          ? new Written(
              select, select.query(rel, fields, keys, offset, fetch), fields, 0, Planner.ALL_ROWS)
          : new Written(
              select, select.query(rel, fields, keys, 0, end), fields, offset, end - offset);
    } catch (Inexact _) {
      return null;
    }
  }

  private Operator send(RelNode rel, Written written, ImmutableBitSet needed, long limit) {
    List<TableRead> reads = written.select.reads;
    StoreRequest request =
        new StoreRequest(
            written.query,
            reads.stream().map(read -> read.table).toList(),
            reads.stream().map(this::filterOf).toList(),
            written.select.expressions.values().stream()
                .map(value -> valueOf(value, rel))
                .toList());
    PlanState.Aside own = planner.state.aside(() -> planner.planHere(rel, needed, limit));
    String names =
        reads.stream()
            .map(read -> read.table.definition().displayName())
            .distinct()
            .collect(joining(", "));
    String cut = written.offset > 0 ? ", skipping " + written.offset : "";
    return planner.state.nested(
        () -> {
          planner.state.explainLater(
              () -> {
                SqlTable.Route route = request.explain();
                return route.isDeclined()
                    ? Stream.concat(
                            Stream.of("Not sent to " + String.join("; ", route.lines())),
                            indented(own.lines().get()).stream())
                        .toList()
                    : Stream.concat(
                            Stream.of("Query of " + names + cut + " [sent to the store]"),
                            indented(route.lines()).stream())
                        .toList();
              });
          return new StoreQuery(
              request,
              Planner.narrow(rel, written.fields, needed),
              written.offset,
              written.fetch,
              new BriefAttempt(planner.state.newCell()),
              own.operator());
        });
  }

  private Function<@Nullable QueryRun, sqlrec.api.connector.Filter> filterOf(TableRead read) {
    StoreFilters filters = new StoreFilters(planner, false);
    read.conditions.forEach(condition -> filters.offer(read.scan, condition));
    return orNone(filters.take(read.scan));
  }

  private static Function<@Nullable QueryRun, sqlrec.api.connector.Filter> orNone(
      @Nullable Function<@Nullable QueryRun, sqlrec.api.connector.Filter> filter) {
    return filter != null ? filter : _ -> sqlrec.api.connector.Filter.NONE;
  }

  private StoreRequest.Value valueOf(RexNode expression, RelNode rel) {
    Constant constant = Constant.of(expression);
    if (constant != null) {
      return _ -> constant.value();
    }
    Kernel kernel =
        KernelCompiler.projection(List.of(expression), planner.scope(rel, field -> field));
    Table oneRow = new Table(Schema.of(), new Column[0], 1);
    return run -> run == null ? null : kernel.evaluate(0, run, oneRow).get(0);
  }

  /** That of the first table, which all others must share. */
  private static SqlTable.@Nullable Site siteOf(RelNode rel) {
    RelNode first = rel;
    while (!first.getInputs().isEmpty()) {
      first = first.getInput(0);
    }
    TableAccess table = Pushdown.storedTable(first);
    SqlTable sql = table == null ? null : table.sql();
    return sql == null ? null : sql.site();
  }

  private static List<String> indented(List<String> lines) {
    return lines.stream().map(line -> "  " + line).toList();
  }
}
