package sqlrec.compiler.plan;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.hint.RelHint;
import sqlrec.api.connector.SqlTable;
import sqlrec.compiler.operator.Degrading;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.query.TableAccess;

/**
 * Marks the tables whose failure counts as no match ({@code IGNORE_JOIN_QUERY_EXCEPTION}). That is
 * decided by the joins as they are written, and holds wherever cost then puts the table.
 */
final class Degradable {
  private static final List<RelHint> MARK = List.of(RelHint.builder("degradable").build());

  private Degradable() {}

  /** The other shards have matches, so for a sharded table no match would be a partial answer. */
  static boolean mayBe(TableAccess table) {
    SqlTable sql = table.sql();
    return sql == null || sql.site().sharding() == null;
  }

  /** Marks the right side of each lookup join that is not on the primary key. */
  static RelNode mark(RelNode rel, StorePlanner stores) {
    if (rel instanceof Join && stores.takes(rel)) {
      return rel;
    }
    List<RelNode> inputs = rel.getInputs().stream().map(input -> mark(input, stores)).toList();
    if (rel instanceof Join join && JoinPlanner.looksUpRight(join) && JoinChoice.isEqui(join)) {
      TableAccess table = requireNonNull(Pushdown.storedTable(join.getRight()));
      if (mayBe(table) && !JoinChoice.isOnKey(join, table)) {
        inputs = List.of(inputs.getFirst(), ((TableScan) join.getRight()).withHints(MARK));
      }
    }
    return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
  }

  /** Whether a node reads none but marked tables. */
  static boolean is(RelNode rel) {
    return rel.getInputs().isEmpty()
        ? rel instanceof TableScan scan && scan.getHints().equals(MARK)
        : rel.getInputs().stream().allMatch(Degradable::is);
  }

  /** For a join that deals with the failure itself. */
  static RelNode unmarked(RelNode scan) {
    return is(scan) ? ((TableScan) scan).withHints(List.of()) : scan;
  }

  /** {@code read} has a store compute the node. */
  static Operator guarding(RelNode rel, Operator read) {
    return is(rel) ? new Degrading(read) : read;
  }
}
