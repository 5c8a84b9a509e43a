package sqlrec.compiler.analysis;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/**
 * Refuses a random value that the text names once and the plan would draw twice. Calcite copies an
 * alias's expression into HAVING, QUALIFY and ORDER BY, and a WITH query into each of its uses.
 */
final class RandomCalls {
  private static final String RANDOM = "(?i)rand|rand_integer|uuid|random_vec";

  private final Set<SqlParserPos> drawn = new HashSet<>();

  void check(RelNode rel) {
    rel.getInputs().forEach(this::check);
    List<RexNode> expressions =
        switch (rel) {
          case Project project -> project.getProjects();
          case Filter filter -> List.of(filter.getCondition());
          case Join join -> List.of(join.getCondition());
          default -> List.of();
        };
    expressions.forEach(this::check);
  }

  /**
   * A sort key that is just an alias shares its column, and one computed from an alias does not.
   */
  static void checkSortKey(SqlNode written, SqlNode expanded) {
    if (written.isA(EnumSet.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))) {
      checkSortKey(((SqlCall) written).operand(0), expanded);
    } else if (written instanceof SqlCall && callsIn(expanded).size() > callsIn(written).size()) {
      throw drawnTwice(callsIn(expanded).getFirst(), written.getParserPosition());
    }
  }

  private static List<String> callsIn(SqlNode expression) {
    List<String> names = new ArrayList<>();
    expression.accept(
        new SqlBasicVisitor<@Nullable Void>() {
          @Override
          public @Nullable Void visit(SqlCall call) {
            if (call.getOperator().getName().matches(RANDOM)) {
              names.add(call.getOperator().getName());
            }
            return super.visit(call);
          }
        });
    return names;
  }

  private static RuntimeException drawnTwice(String name, SqlParserPos place) {
    return new PackFunction.Misplaced(
        new SqlRecException(
            ErrorCode.UNSUPPORTED,
            name
                + " would give another value where its result is used again; put it in a cache table first"),
        place);
  }

  /** Copies within one expression share their value. */
  private void check(RexNode expression) {
    Set<SqlParserPos> here = new HashSet<>();
    expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            String name = call.getOperator().getName();
            SqlParserPos place = call.getParserPosition();
            if (name.matches(RANDOM) && here.add(place) && !drawn.add(place)) {
              throw drawnTwice(name, place);
            }
            return super.visitCall(call);
          }

          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            check(subquery.rel);
            return super.visitSubQuery(subquery);
          }
        });
  }
}
