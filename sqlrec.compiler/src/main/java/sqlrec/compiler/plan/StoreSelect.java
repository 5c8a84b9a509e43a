package sqlrec.compiler.plan;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.SqlQuery;
import sqlrec.api.connector.SqlQuery.Form;
import sqlrec.api.connector.SqlTable;
import sqlrec.api.connector.SqlTable.Language;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.operator.order.MergeOrder;
import sqlrec.compiler.operator.order.RowOrder;
import sqlrec.compiler.plan.StoreRows.TableColumn;
import sqlrec.compiler.plan.StoreRows.Value;
import sqlrec.compiler.query.TableAccess;
import sqlrec.compiler.remote.Inexact;
import sqlrec.compiler.remote.SelectWriter;
import sqlrec.compiler.remote.StoreExpressions;

/**
 * Writes one part of a plan as one statement, for a database or for each of its shards. It throws
 * {@link Inexact} unless the rows of all shards together are just what the engine would compute.
 */
final class StoreSelect {
  /** MySQL joins no more than 61. */
  private static final int MOST_TABLES = 60;

  final List<TableRead> reads = new ArrayList<>();
  final StoreExpressions expressions;

  private final SqlTable.Site site;
  private final RexBuilder builder;
  private final SelectWriter writer;
  private final Predicate<Aggregate> isPartial;
  private boolean keepsJoinOrder;

  /**
   * Starts a statement for the site of the plan's first table.
   *
   * @param keepsJoinOrder whether a lookup join must give its rows in the language's order
   * @param isPartial picks aggregates whose groups the engine merges
   */
  StoreSelect(
      RelNode rel, SqlTable.Site site, boolean keepsJoinOrder, Predicate<Aggregate> isPartial) {
    this.site = site;
    this.builder = rel.getCluster().getRexBuilder();
    this.writer = new SelectWriter(rel.getCluster(), site.language());
    this.expressions = new StoreExpressions(builder, site.language(), StoreFilters::isFixedInQuery);
    this.keepsJoinOrder = keepsJoinOrder;
    this.isPartial = isPartial;
  }

  /** Gives the {@code wanted} fields, among which are the sort keys, of at most so many rows. */
  SqlQuery query(
      RelNode rel, ImmutableBitSet wanted, List<RelFieldCollation> keys, long offset, long fetch) {
    StoreRows rows = rows(rel);
    Schema schema = Types.schemaOf(rel.getRowType(), wanted);
    Set<Integer> sorted =
        keys.stream().map(RelFieldCollation::getFieldIndex).collect(Collectors.toSet());
    List<RexNode> selected = new ArrayList<>();
    List<SqlQuery.@Nullable Origin> origins = new ArrayList<>();
    for (int field : wanted) {
      TableColumn column = sorted.contains(field) ? null : rows.fields().get(field).column();
      selected.add(
          column == null
              ? expressions.of(RexInputRef.of(field, rel.getRowType()), rows::exact)
              : rows.fields().get(field).forms().apply(Form.STORED));
      origins.add(
          column == null ? null : new SqlQuery.Origin(column.read().number, column.position()));
    }
    RowOrder order = Orderings.of(keys, wanted::indexOf);
    List<RelFieldCollation> collation = new ArrayList<>();
    for (RowOrder.Key key : order.keys()) {
      // A number in ORDER BY would be a position.
      if (!RelOptUtil.InputFinder.bits(selected.get(key.column())).isEmpty()) {
        sortBy(key, rows.fields().get(wanted.nth(key.column())), selected, collation);
      }
    }
    if (!keys.isEmpty() && (offset > 0 || fetch != Planner.ALL_ROWS)) {
      for (RexNode tieBreaker : tieBreakers(rows, wanted, sorted)) {
        if (!RelOptUtil.InputFinder.bits(tieBreaker).isEmpty()) {
          collation.add(
              new RelFieldCollation(
                  selected.size(), direction(false), RelFieldCollation.NullDirection.UNSPECIFIED));
          selected.add(tieBreaker);
        }
      }
    }
    RelNode select = select(rows, selected);
    if (!collation.isEmpty() || offset > 0 || fetch != Planner.ALL_ROWS) {
      // MySQL has no OFFSET without a LIMIT.
      select =
          LogicalSort.create(
              select,
              RelCollations.of(collation),
              offset == 0 ? null : count(offset),
              offset == 0 && fetch == Planner.ALL_ROWS ? null : count(fetch));
    }
    return new SqlQuery(
        writer.text(select),
        reads.stream().map(TableRead::finish).toList(),
        expressions.values().stream().map(StoreExpressions::typeOf).toList(),
        schema,
        origins,
        keys.isEmpty() ? null : new MergeOrder(order));
  }

  StoreRows rows(RelNode rel) {
    return switch (rel) {
      case TableScan scan -> read(scan);
      case Filter filter -> filter(filter);
      case Project project -> project(project);
      case Join join -> join(join);
      case Aggregate aggregate -> aggregate(aggregate);
      default -> throw new Inexact();
    };
  }

  /**
   * A database may order ties anew for each page, which would repeat and skip rows. Any fixed order
   * will do, so a key is sorted as it is stored; the merge then puts ties in the shards' order.
   */
  private static List<RexNode> tieBreakers(
      StoreRows rows, ImmutableBitSet wanted, Set<Integer> sorted) {
    List<Value> identity = rows.identity();
    if (identity == null) {
      return wanted.asList().stream()
          .filter(field -> !sorted.contains(field))
          .map(rows::exact)
          .toList();
    }
    List<Value> keys = sorted.stream().map(rows.fields()::get).toList();
    return identity.stream()
        .filter(value -> keys.stream().noneMatch(value::isSameAs))
        .map(value -> value.forms().apply(Form.STORED))
        .toList();
  }

  /** Only PostgreSQL can be told where NULL goes; the others sort by its rank first. */
  private void sortBy(
      RowOrder.Key key, Value value, List<RexNode> selected, List<RelFieldCollation> collation) {
    RelFieldCollation.NullDirection nulls = RelFieldCollation.NullDirection.UNSPECIFIED;
    if (site.language() == Language.POSTGRESQL) {
      nulls =
          key.nullsFirst()
              ? RelFieldCollation.NullDirection.FIRST
              : RelFieldCollation.NullDirection.LAST;
    } else {
      TableColumn column = value.column();
      collation.add(new RelFieldCollation(selected.size(), direction(key.nullsFirst()), nulls));
      selected.add(
          column != null && !column.isOptional()
              ? value.forms().apply(Form.NULL_RANK)
              : expressions.phrase(
                  "(# IS NULL)", DataType.BOOLEAN, List.of(selected.get(key.column()))));
    }
    collation.add(new RelFieldCollation(key.column(), direction(key.descending()), nulls));
  }

  private StoreRows read(TableScan scan) {
    TableAccess table = Pushdown.storedTable(scan);
    SqlTable sql = table == null ? null : table.sql();
    if (table == null || sql == null) {
      throw new Inexact();
    }
    SqlTable.Sharding own = sql.site().sharding();
    SqlTable.Sharding first = site.sharding();
    Inexact.unless(
        reads.size() < MOST_TABLES
            && sql.site().databases().equals(site.databases())
            && ((own == null || first == null)
                ? Objects.equals(own, first)
                : own.rule().equals(first.rule())));
    reads.add(new TableRead(reads.size(), scan, table, writer));
    return reads.getLast().rows();
  }

  private StoreRows filter(Filter filter) {
    Inexact.unless(!isKeyLookup(filter));
    StoreRows rows = rows(filter.getInput());
    List<RexNode> where = new ArrayList<>(rows.where());
    for (RexNode conjunct : RelOptUtil.conjunctions(filter.getCondition())) {
      where.add(expressions.of(conjunct, rows::exact));
      offer(conjunct, rows.fields());
    }
    return new StoreRows(rows.from(), where, rows.fields(), rows.identity());
  }

  /** Such rows come through the row cache. */
  static boolean isKeyLookup(Filter filter) {
    RelNode input = filter.getInput();
    while (input instanceof Filter inner) {
      input = inner.getInput();
    }
    TableAccess table = Pushdown.storedTable(input);
    return table != null
        && table.canLookUp()
        && RelOptUtil.conjunctions(filter.getCondition()).stream()
            .anyMatch(
                conjunct ->
                    KeyCondition.of(conjunct, table.definition().keyColumn(), filter.getCluster())
                        != null);
  }

  /** A condition on the columns of one table routes the query, and can use an index. */
  private static void offer(RexNode conjunct, List<Value> fields) {
    Map<Integer, TableColumn> columns = new HashMap<>();
    for (int field : RelOptUtil.InputFinder.bits(conjunct)) {
      TableColumn column = fields.get(field).column();
      if (column == null || column.isOptional()) {
        return;
      }
      columns.put(field, column);
    }
    List<TableRead> tables = columns.values().stream().map(TableColumn::read).distinct().toList();
    if (tables.size() == 1) {
      RelDataType row = tables.getFirst().scan.getRowType();
      tables
          .getFirst()
          .conditions
          .add(
              Rewrites.substitute(
                  conjunct,
                  field -> RexInputRef.of(requireNonNull(columns.get(field)).position(), row)));
    }
  }

  private StoreRows project(Project project) {
    Inexact.unless(!project.containsOver());
    StoreRows rows = rows(project.getInput());
    List<Value> fields = new ArrayList<>();
    for (RexNode expression : project.getProjects()) {
      Value computed = Value.computed(() -> expressions.of(expression, rows::exact));
      fields.add(
          expression instanceof RexInputRef ref
              ? rows.fields().get(ref.getIndex())
              : new Value(computed.forms(), null, placesRows(expression, rows.fields())));
    }
    return new StoreRows(rows.from(), rows.where(), fields, rows.identity());
  }

  private StoreRows join(Join join) {
    JoinRelType type = join.getJoinType();
    int split = join.getLeft().getRowType().getFieldCount();
    List<RexNode> conjuncts = RelOptUtil.conjunctions(join.getCondition());
    List<Equality> equalities = Equality.across(conjuncts, split);
    // A product is larger than its inputs, so it is made here.
    Inexact.unless(
        List.of(JoinRelType.INNER, JoinRelType.LEFT, JoinRelType.RIGHT).contains(type)
            && !equalities.isEmpty()
            && !(keepsJoinOrder && JoinPlanner.mayLookUp(join))
            && !JoinOrder.isKept(join));
    int firstLeft = reads.size();
    StoreRows left = rows(join.getLeft());
    int firstRight = reads.size();
    StoreRows right = rows(join.getRight());
    List<Value> both = new ArrayList<>(left.fields());
    right.fields().forEach(field -> both.add(field.shifted(left.width())));
    Inexact.unless(
        site.sharding() == null
            || equalities.stream()
                .anyMatch(
                    equality ->
                        !equality.nullMatchesNull()
                            && placesRows(equality.left(), both)
                            && placesRows(equality.right(), both)));

    List<Value> fields = new ArrayList<>();
    List<Value> restricted = new ArrayList<>();
    for (int field = 0; field < both.size(); field++) {
      boolean isOptional =
          field < split ? type.generatesNullsOnLeft() : type.generatesNullsOnRight();
      Value value = both.get(field);
      fields.add(isOptional ? value.optional() : value);
      // ON leaves out no row of the side that an outer join keeps.
      restricted.add(isOptional || type == JoinRelType.INNER ? value : value.optional());
    }
    List<RexNode> on = new ArrayList<>();
    for (RexNode conjunct : conjuncts) {
      on.add(expressions.of(conjunct, field -> both.get(field).forms().apply(Form.EXACT)));
      offer(conjunct, restricted);
    }
    equalities.forEach(equality -> addIndexedTwin(equality, both, on));
    List<RexNode> where = new ArrayList<>();
    (type.generatesNullsOnLeft() ? on : where).addAll(left.where());
    right
        .where()
        .forEach(
            test ->
                (type.generatesNullsOnRight() ? on : where).add(RexUtil.shift(test, left.width())));
    reads
        .subList(firstLeft, firstRight)
        .forEach(read -> read.isOptional |= type.generatesNullsOnLeft());
    reads
        .subList(firstRight, reads.size())
        .forEach(read -> read.isOptional |= type.generatesNullsOnRight());
    return new StoreRows(
        LogicalJoin.create(left.from(), right.from(), List.of(), and(on), Set.of(), type),
        where,
        fields,
        identityOfPairs(left, right));
  }

  private static @Nullable List<Value> identityOfPairs(StoreRows left, StoreRows right) {
    List<Value> first = left.identity();
    List<Value> second = right.identity();
    return (first == null || second == null)
        ? null
        : Stream.concat(first.stream(), second.stream().map(value -> value.shifted(left.width())))
            .toList();
  }

  /** Equal text is equal under any collation too, and only that test can use an index. */
  private void addIndexedTwin(Equality equality, List<Value> fields, List<RexNode> on) {
    if (equality.left() instanceof RexInputRef left
        && equality.right() instanceof RexInputRef right
        && !equality.nullMatchesNull()
        && SqlTypeUtil.isCharacter(left.getType())) {
      List<Value> sides = List.of(fields.get(left.getIndex()), fields.get(right.getIndex()));
      if (sides.stream().allMatch(side -> side.column() != null)) {
        on.add(
            expressions.phrase(
                "(# = #)",
                DataType.BOOLEAN,
                sides.stream().map(side -> side.forms().apply(Form.STORED)).toList()));
      }
    }
  }

  private StoreRows aggregate(Aggregate aggregate) {
    Inexact.unless(aggregate.getGroupType() == Aggregate.Group.SIMPLE);
    boolean outside = keepsJoinOrder;
    keepsJoinOrder = false;
    StoreRows rows = rows(aggregate.getInput());
    keepsJoinOrder = outside;
    List<Integer> keys = aggregate.getGroupSet().asList();
    Inexact.unless(
        site.sharding() == null
            || isPartial.test(aggregate)
            || keys.stream().anyMatch(key -> rows.fields().get(key).placesRows()));
    StoreAggregate calls = new StoreAggregate(aggregate, rows, expressions, writer);
    RelNode arguments = select(rows, calls.arguments);
    // A key with a bound value in it would not be known for the same one in GROUP BY.
    boolean isPlain =
        calls.arguments.subList(0, keys.size()).stream().allMatch(RexInputRef.class::isInstance);
    RelNode groups = writer.sealed(calls.over(isPlain ? arguments : writer.sealed(arguments)));
    List<Value> fields = new ArrayList<>();
    for (int key : keys) {
      RexNode column = RexInputRef.of(fields.size(), groups.getRowType());
      fields.add(new Value(_ -> column, null, rows.fields().get(key).placesRows()));
    }
    calls.results(groups).forEach(result -> fields.add(Value.computed(() -> result)));
    return new StoreRows(groups, List.of(), fields, List.copyOf(fields.subList(0, keys.size())));
  }

  /** Whether it is a shard key, perhaps as a wider integer. */
  private static boolean placesRows(RexNode expression, List<Value> fields) {
    RexNode bare =
        expression.isA(SqlKind.CAST) && SqlTypeUtil.isIntType(expression.getType())
            ? ((RexCall) expression).getOperands().getFirst()
            : expression;
    return bare instanceof RexInputRef ref
        && SqlTypeUtil.isIntType(bare.getType()) == SqlTypeUtil.isIntType(expression.getType())
        && fields.get(ref.getIndex()).placesRows();
  }

  private RelNode select(StoreRows rows, List<RexNode> selected) {
    List<RexNode> list =
        selected.isEmpty()
            ? List.of(expressions.phrase("1", DataType.INTEGER, List.of()))
            : selected;
    RelNode input =
        rows.where().isEmpty() ? rows.from() : LogicalFilter.create(rows.from(), and(rows.where()));
    return LogicalProject.create(
        input, List.of(), list, list.stream().map(_ -> writer.newName("c")).toList(), Set.of());
  }

  private RexNode and(List<RexNode> tests) {
    return expressions.phrase(
        String.join(" AND ", Collections.nCopies(tests.size(), "#")), DataType.BOOLEAN, tests);
  }

  private RexNode count(long rows) {
    return builder.makeExactLiteral(BigDecimal.valueOf(rows));
  }

  private static RelFieldCollation.Direction direction(boolean descending) {
    return descending
        ? RelFieldCollation.Direction.DESCENDING
        : RelFieldCollation.Direction.ASCENDING;
  }
}
