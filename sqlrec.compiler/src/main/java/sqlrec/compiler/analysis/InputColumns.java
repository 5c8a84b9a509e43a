package sqlrec.compiler.analysis;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * In other dialects a name in GROUP BY is a column of FROM before it is an alias, and so is that
 * name in HAVING, and in some one within a sort key. Calcite would take the alias, so such names
 * are given their tables.
 */
final class InputColumns extends SqlShuttle {
  private static final Set<SqlKind> DIRECTIONS =
      Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  private final SelectScope scope;
  private final Set<String> candidates;
  private final Set<String> qualified = new HashSet<>();

  private InputColumns(SelectScope scope, Set<String> candidates) {
    this.scope = scope;
    this.candidates = candidates;
  }

  /** Gives the aliases that are also grouped columns. */
  static Set<String> prefer(SqlSelect select, SelectScope scope) {
    SqlNodeList keys = select.getGroup();
    if (keys == null) {
      return Set.of();
    }
    InputColumns inKeys = new InputColumns(scope, aliasesOf(select));
    keys.replaceAll(key -> requireNonNull(key.accept(inKeys)));
    SqlNode having = select.getHaving();
    if (having != null) {
      select.setHaving(having.accept(new InputColumns(scope, inKeys.qualified)));
    }
    return inKeys.qualified;
  }

  /** An aggregate can be sorted by no columns of FROM but the {@code grouped} ones. */
  static void preferInOrder(SqlSelect select, SelectScope scope, @Nullable Set<String> grouped) {
    SqlNodeList keys = select.getOrderList();
    if (keys != null) {
      InputColumns inKeys = new InputColumns(scope, grouped == null ? aliasesOf(select) : grouped);
      keys.replaceAll(key -> isName(key) ? key : requireNonNull(key.accept(inKeys)));
    }
  }

  /**
   * In every dialect, {@code SUM(x) AS x ... ORDER BY SUM(x)} sums the column, since a sum cannot
   * be summed.
   */
  @SuppressWarnings("deprecation") // Calcite has no other test of one expression.
  static void preferInSortedAggregates(SqlSelect select, SelectScope scope) {
    SqlNodeList keys = select.getOrderList();
    if (keys == null || select.getGroup() == null) {
      return;
    }
    InputColumns inArguments =
        new InputColumns(scope, aliasesOf(select, item -> scope.getValidator().isAggregate(item)));
    SqlShuttle inKeys =
        new SqlShuttle() {
          @Override
          public @Nullable SqlNode visit(SqlCall call) {
            if (call.isA(SqlKind.QUERY) || call.getKind() == SqlKind.OVER) {
              return call;
            }
            return call.getOperator().isAggregator() ? call.accept(inArguments) : super.visit(call);
          }
        };
    keys.replaceAll(key -> requireNonNull(key.accept(inKeys)));
  }

  private static boolean isName(SqlNode key) {
    return key.isA(DIRECTIONS) ? isName(((SqlCall) key).operand(0)) : key instanceof SqlIdentifier;
  }

  private static Set<String> aliasesOf(SqlSelect select) {
    return aliasesOf(select, _ -> true);
  }

  private static Set<String> aliasesOf(SqlSelect select, Predicate<SqlNode> isWanted) {
    return select.getSelectList().stream()
        .filter(item -> item.getKind() == SqlKind.AS && isWanted.test(item))
        .map(item -> SqlValidatorUtil.alias(item, 0).toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    return call.isA(SqlKind.QUERY) ? call : super.visit(call);
  }

  @Override
  public SqlNode visit(SqlIdentifier name) {
    String key = name.names.getLast().toLowerCase(Locale.ROOT);
    if (!candidates.contains(key)) {
      return name;
    }
    Set<String> tables =
        scope
            .findQualifyingTableNames(
                key, name, scope.getValidator().getCatalogReader().nameMatcher())
            .keySet();
    if (tables.size() != 1) {
      return name;
    }
    qualified.add(key);
    return name.isSimple()
        ? new SqlIdentifier(
            List.of(tables.iterator().next(), name.getSimple()), name.getParserPosition())
        : name;
  }
}
