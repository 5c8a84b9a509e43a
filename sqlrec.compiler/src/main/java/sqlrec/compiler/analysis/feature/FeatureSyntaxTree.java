package sqlrec.compiler.analysis.feature;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Position;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.parser.feature.WindowMark;

/**
 * Rewrites the feature SQL in a parsed query into what Calcite can validate. Each call over a
 * feature window gets a window of its own with a {@link CheckedMark}, which {@link FeatureNodes}
 * finds again after conversion. All else in the query stays as it is.
 */
public final class FeatureSyntaxTree extends SqlShuttle {
  private static final String UNION_PREFIX = "$union";
  private static final Set<String> OF_PARTITION =
      Set.of("ROW_NUMBER", "RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST", "NTILE", "LEAD");

  private final SqlText source;
  private final boolean servesRequests;
  private final Deque<Scope> scopes = new ArrayDeque<>();
  private final IdentityHashMap<SqlWindow, CheckedMark> marks = new IdentityHashMap<>();
  private int unionCount;

  /** A select's {@code WINDOW} clause, and the tables of the unions met in it so far. */
  private record Scope(SqlNodeList windows, List<SqlNode> unions) {}

  private FeatureSyntaxTree(SqlText source, boolean servesRequests) {
    this.source = source;
    this.servesRequests = servesRequests;
  }

  /** With {@code servesRequests}, standard windows become feature windows too. */
  public static SqlNode prepare(SqlNode query, SqlText source, boolean servesRequests) {
    return requireNonNull(query.accept(new FeatureSyntaxTree(source, servesRequests)));
  }

  static SqlRecException error(ErrorCode code, String reason, SqlNode node, SqlText source) {
    return new SqlRecException(code, reason).at(positionOf(node, source));
  }

  private static Position positionOf(SqlNode node, SqlText source) {
    SqlParserPos place = node.getParserPosition();
    return source.at(Math.max(1, place.getLineNum()), Math.max(1, place.getColumnNum()));
  }

  @Override
  public SqlNode visit(SqlCall call) {
    return switch (call) {
      case SqlSelect select -> scoped(withNamedSubquery(select), select.getWindowList());
      case SqlOrderBy ordered -> scoped(ordered, windowsOf(ordered.query));
      case SqlWith with -> flattened((SqlWith) children(with));
      case SqlWindow window when window.getDeclName() != null ->
          new DeclaredWindow((SqlWindow) children(unmarked(window)));
      default ->
          call.getKind() == SqlKind.OVER
              ? over(call)
              : FeatureAliases.standard(children(call), source);
    };
  }

  private SqlCall children(SqlCall call) {
    return (SqlCall) requireNonNull(super.visit(call));
  }

  private SqlNode rewritten(SqlNode node) {
    return requireNonNull(node.accept(this));
  }

  /** Beside a feature window, a subquery with no alias goes by its one table's name. */
  private static SqlSelect withNamedSubquery(SqlSelect select) {
    if (!(select.getFrom() instanceof SqlSelect inner)
        || !(inner.getFrom() instanceof SqlIdentifier table)
        || select.getWindowList().stream()
            .allMatch(each -> WindowMark.of((SqlWindow) each) == null)) {
      return select;
    }
    SqlSelect named = SqlNode.clone(select);
    named.setFrom(SqlValidatorUtil.addAlias(inner, table.names.getLast()));
    return named;
  }

  private static SqlNodeList windowsOf(SqlNode query) {
    return switch (query) {
      case SqlSelect select -> select.getWindowList();
      case SqlWith with -> windowsOf(with.body);
      default -> SqlNodeList.EMPTY;
    };
  }

  private SqlNode scoped(SqlCall query, SqlNodeList windows) {
    scopes.push(new Scope(windows, new ArrayList<>()));
    SqlCall result = children(query);
    List<SqlNode> unions = scopes.pop().unions();
    if (unions.isEmpty()) {
      return result;
    }
    if (query instanceof SqlOrderBy) {
      throw error(
          ErrorCode.UNSUPPORTED,
          "a window with UNION cannot stand in ORDER BY alone; select its value and sort by that",
          unions.getFirst(),
          source);
    }
    return with(unions, result);
  }

  /**
   * {@code ORDER BY} sees the columns of a select through one {@code WITH}, and not through two.
   */
  private static SqlNode flattened(SqlWith outer) {
    if (outer.body instanceof SqlWith inner
        && ((SqlWithItem) inner.withList.getFirst()).name.getSimple().startsWith(UNION_PREFIX)) {
      return with(
          Stream.concat(outer.withList.stream(), inner.withList.stream()).toList(), inner.body);
    }
    return outer;
  }

  private static SqlNode with(List<SqlNode> items, SqlNode body) {
    SqlParserPos place = body.getParserPosition();
    return new SqlWith(place, new SqlNodeList(items, place), body);
  }

  private SqlNode over(SqlCall over) {
    SqlNode moved = OuterOver.movedInward(over);
    if (moved != null) {
      return rewritten(moved);
    }
    SqlCall function = FeatureAliases.standardOver((SqlCall) rewritten(over.operand(0)));
    String name = nameOf(function);
    SqlNode written = over.operand(1);
    SqlWindow window = written instanceof SqlIdentifier id ? named(id) : (SqlWindow) written;
    SqlNode replacement;
    if (window != null && (servesRequests || WindowMark.of(window) != null)) {
      if (OF_PARTITION.contains(name)) {
        throw error(
            ErrorCode.UNSUPPORTED,
            name
                + (servesRequests
                    ? " cannot be computed for a request"
                    : " needs a standard window, with no UNION, ROWS_RANGE or their attributes"),
            function,
            source);
      }
      replacement = marked(window, name.equals("LAG"));
    } else if (window != null
        && window.getLowerBound() != null
        && (name.equals("LAG") || name.equals("LEAD"))) {
      // These two do not read the frame, and Calcite refuses one.
      replacement =
          rewritten(
              copy(
                  window,
                  null,
                  window.getRefName(),
                  window.getPartitionList(),
                  window.getOrderList(),
                  null));
    } else {
      replacement = rewritten(written);
    }
    return over.getOperator().createCall(over.getParserPosition(), function, replacement);
  }

  private static String nameOf(SqlCall function) {
    return function.isA(EnumSet.of(SqlKind.IGNORE_NULLS, SqlKind.RESPECT_NULLS, SqlKind.FILTER))
        ? nameOf(function.operand(0))
        : function.getOperator().getName().toUpperCase(Locale.ROOT);
  }

  /** Null for a name that is not declared, which the validator then reports. */
  private @Nullable SqlWindow named(SqlIdentifier name) {
    for (SqlNode declared : scopes.isEmpty() ? SqlNodeList.EMPTY : scopes.getFirst().windows()) {
      SqlWindow window = (SqlWindow) declared;
      if (requireNonNull(window.getDeclName()).getSimple().equalsIgnoreCase(name.getSimple())) {
        return window;
      }
    }
    return null;
  }

  private SqlWindow marked(SqlWindow window, boolean isLag) {
    SqlParserPos place = window.getParserPosition();
    List<SqlNode> keys = new ArrayList<>(unmarked(window).getPartitionList());
    SqlNodeList order = window.getOrderList();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (SqlIdentifier name = window.getRefName(); name != null; ) {
      SqlWindow base = named(name);
      if (base == null
          || !seen.add(name.getSimple())
          || !keys.isEmpty()
          || !(order.isEmpty() || base.getOrderList().isEmpty())
          || base.getLowerBound() != null
          || WindowMark.of(base) != null) {
        throw error(
            ErrorCode.INVALID,
            "`"
                + name
                + "` must be a declared window with no frame, and with none of the clauses that this one adds",
            name,
            source);
      }
      keys.addAll(base.getPartitionList());
      order = order.isEmpty() ? base.getOrderList() : order;
      name = base.getRefName();
    }
    if (order.size() != 1 || order.getFirst().getKind() == SqlKind.DESCENDING) {
      throw error(
          ErrorCode.UNSUPPORTED,
          "the ORDER BY of a feature window must be one time, ascending",
          order.isEmpty() ? window : order,
          source);
    }
    keys.replaceAll(this::rewritten);
    keys.addFirst(markOf(window).createCall(place));
    // A frame that may be empty, so that Calcite derives types that admit NULL.
    SqlNode bound = SqlWindow.createPreceding(SqlLiteral.createExactNumeric("1", place), place);
    return copy(
        window,
        null,
        null,
        new SqlNodeList(keys, place),
        (SqlNodeList) rewritten(order),
        isLag ? null : bound);
  }

  private CheckedMark markOf(SqlWindow window) {
    CheckedMark known = marks.get(window);
    if (known != null) {
      return known;
    }
    SqlCall written = WindowMark.of(window);
    List<CheckedMark.Union> unions =
        written == null ? List.of() : written.getOperandList().stream().map(this::union).toList();
    SqlIdentifier name = window.getDeclName();
    CheckedMark mark =
        new CheckedMark(
            marks.size(),
            name == null ? "" : name.getSimple(),
            written == null
                ? StandardFrames.of(window, source)
                : ((WindowMark) written.getOperator()).frame(),
            written == null,
            unions,
            positionOf(window, source));
    marks.put(window, mark);
    return mark;
  }

  private CheckedMark.Union union(SqlNode table) {
    SqlParserPos place = table.getParserPosition();
    if (scopes.isEmpty()) {
      throw error(
          ErrorCode.UNSUPPORTED, "a window with UNION must stand in a SELECT", table, source);
    }
    SqlSelect all =
        new SqlSelect(
            place,
            null,
            SqlNodeList.of(SqlIdentifier.star(place)),
            rewritten(table),
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null);
    SqlWithItem item =
        new SqlWithItem(
            place,
            new SqlIdentifier(UNION_PREFIX + unionCount++, place),
            null,
            all,
            SqlLiteral.createBoolean(false, place));
    scopes.getFirst().unions().add(item);
    return new CheckedMark.Union(
        SqlUtil.stripAs(table) instanceof SqlIdentifier name ? "`" + name + "`" : "a subquery",
        item);
  }

  /** What is left of a window for the validator to check, where it is declared. */
  private static SqlWindow unmarked(SqlWindow window) {
    if (WindowMark.of(window) == null) {
      return window;
    }
    SqlNodeList keys = window.getPartitionList();
    return copy(
        window,
        window.getDeclName(),
        window.getRefName(),
        new SqlNodeList(keys.subList(1, keys.size()), keys.getParserPosition()),
        window.getOrderList(),
        null);
  }

  private static SqlWindow copy(
      SqlWindow window,
      @Nullable SqlIdentifier name,
      @Nullable SqlIdentifier base,
      SqlNodeList keys,
      SqlNodeList order,
      @Nullable SqlNode bound) {
    SqlParserPos place = window.getParserPosition();
    return SqlWindow.create(
        name,
        base,
        keys,
        order,
        SqlLiteral.createBoolean(bound != null, place),
        bound,
        bound,
        null,
        SqlWindow.createExcludeNoOthers(place),
        place);
  }
}
