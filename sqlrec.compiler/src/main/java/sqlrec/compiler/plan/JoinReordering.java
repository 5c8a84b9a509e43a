package sqlrec.compiler.plan;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.hint.RelHint;
import org.jspecify.annotations.Nullable;
import sqlrec.compiler.plan.JoinGraph.Leaf;
import sqlrec.compiler.plan.JoinGraph.Pair;
import sqlrec.compiler.plan.JoinGraph.Tree;

/**
 * Puts inner joins of three or more inputs in the order that costs least, where their row order
 * cannot be seen. Calcite's own rules know neither lookups nor which joins a store can take.
 */
record JoinReordering(StorePlanner stores) {
  private static final RelHint REORDERED = RelHint.builder("reordered").build();

  /** The sizes are guesses, so the written order stays unless another is so many times cheaper. */
  private static final double LEAST_GAIN = 2;

  static boolean isReordered(Join join) {
    return join.getHints().contains(REORDERED);
  }

  RelNode apply(RelNode rel, boolean orderIsUnseen) {
    RelNode top = rel;
    while (top instanceof Filter filter) {
      top = filter.getInput();
    }
    if (top instanceof Join join) {
      if (stores.takes(join)) {
        return rel;
      }
      RelNode reordered = reordered(rel, join, orderIsUnseen);
      if (reordered != null) {
        return withinInputs(reordered, true);
      }
    }
    return withinInputs(rel, JoinChoice.hidesOrderOfInputs(rel, orderIsUnseen));
  }

  private RelNode withinInputs(RelNode rel, boolean orderIsUnseen) {
    List<RelNode> inputs =
        rel.getInputs().stream().map(input -> apply(input, orderIsUnseen)).toList();
    return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
  }

  /** Null if the written order stays. */
  private @Nullable RelNode reordered(RelNode rel, Join top, boolean orderIsUnseen) {
    if (isReordered(top) || !JoinChoice.hasEstimates(rel) || !OuterColumn.in(rel).isEmpty()) {
      return null;
    }
    JoinGraph graph = new JoinGraph(rel);
    if (graph.inputs.size() < 3) {
      return null;
    }
    JoinCosts costs = new JoinCosts(graph, stores);
    if (!JoinChoice.isFree(top, orderIsUnseen)
        && !hasNeedlessProduct(graph.written, graph, costs)) {
      return null;
    }
    JoinCosts.Plan best = costs.cheapest();
    return best.cost() * LEAST_GAIN > costs.of(graph.written).cost()
        ? null
        : Pushdown.optimize(graph.whole(best.tree(), List.of(REORDERED)));
  }

  /**
   * Whether a database's rows, which have no order, are crossed with others only because of where
   * the table is listed, as in {@code FROM seeds, orders, items}.
   */
  private static boolean hasNeedlessProduct(Tree tree, JoinGraph graph, JoinCosts costs) {
    return tree instanceof Pair pair
        && ((!costs.isLinked(pair)
                && pair.right() instanceof Leaf right
                && costs.isLinkedAtAll(right)
                && costs.rows(right) > 1
                && JoinChoice.hasNoOrder(graph.part(right)))
            || hasNeedlessProduct(pair.left(), graph, costs));
  }
}
