package sqlrec.compiler.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import sqlrec.compiler.plan.JoinGraph.Leaf;
import sqlrec.compiler.plan.JoinGraph.Pair;
import sqlrec.compiler.plan.JoinGraph.Tree;
import sqlrec.compiler.query.TableAccess;

/** What each order of a graph's joins costs, in rows read, and so which is the cheapest. */
final class JoinCosts {
  /** Reading all of a store that tells no size, such as Redis, is the last resort. */
  private static final double UNSIZED_SCAN = 1e7;

  /** The sizes are guesses, and a wrong one multiplies in a product. */
  private static final double PRODUCT_RISK = 100;

  /** What a database spends on a row of a join, beside the engine's reading it. */
  private static final double IN_STORE = 0.1;

  private final JoinGraph graph;
  private final List<Link> links = new ArrayList<>();
  private final double[] rowsOfInput;
  private final double[] rowsOfSet;

  /**
   * One order of some inputs.
   *
   * @param work what a database spends on it as one statement, or infinity if none can take it
   */
  record Plan(Tree tree, double cost, double work) {}

  /**
   * An equality between two sets of inputs, seen from one of them.
   *
   * @param isOnKey whether {@code to} is a table, and its side the primary key
   * @param isSent whether both sides are tables that their database can join by it
   */
  private record Link(int from, int to, boolean isOnKey, boolean isSent) {
    boolean leads(int left, int right) {
      return (from & ~left) == 0 && (to & ~right) == 0;
    }
  }

  JoinCosts(JoinGraph graph, StorePlanner stores) {
    this.graph = graph;
    int count = graph.inputs.size();
    rowsOfInput = new double[count];
    for (int input = 0; input < count; input++) {
      rowsOfInput[input] = Math.max(1, RowCounts.of(graph.part(new Leaf(input))));
    }
    graph.conditions.forEach(condition -> link(condition, stores));
    Map<Integer, Double> passing = passing();
    rowsOfSet = new double[1 << count];
    for (int set = 1; set < rowsOfSet.length; set++) {
      rowsOfSet[set] = rowsOf(set, passing);
    }
  }

  Plan of(Tree tree) {
    return switch (tree) {
      case Leaf(int input) -> read(input);
      case Pair(Tree left, Tree right) -> join(of(left), of(right));
    };
  }

  Plan cheapest() {
    List<Plan> best = new ArrayList<>();
    for (int set = 1; set < rowsOfSet.length; set++) {
      List<Plan> plans = new ArrayList<>();
      for (int right = (set - 1) & set; right > 0; right = (right - 1) & set) {
        plans.add(join(best.get((set ^ right) - 1), best.get(right - 1)));
      }
      best.add(
          plans.isEmpty()
              ? read(Integer.numberOfTrailingZeros(set))
              : Collections.min(plans, Comparator.comparingDouble(Plan::cost)));
    }
    return best.getLast();
  }

  /** Whether an equality joins the two sides. */
  boolean isLinked(Pair pair) {
    return links.stream().anyMatch(link -> link.leads(pair.left().inputs(), pair.right().inputs()));
  }

  /** Whether an equality joins these inputs with any others. */
  boolean isLinkedAtAll(Tree tree) {
    return links.stream().anyMatch(link -> link.leads(tree.inputs(), ~tree.inputs()));
  }

  double rows(Tree tree) {
    return rowsOfSet[tree.inputs()];
  }

  private Plan read(int input) {
    TableAccess table = tableOf(1 << input);
    double cost = rowsOfInput[input];
    if (table != null
        && !(graph.part(new Leaf(input)) instanceof Filter filter
            && StoreSelect.isKeyLookup(filter))) {
      OptionalLong size = table.estimateRows();
      cost = size.isEmpty() ? UNSIZED_SCAN : table.canFilter() ? cost : (double) size.getAsLong();
    }
    return new Plan(new Leaf(input), cost, cost * IN_STORE);
  }

  private Plan join(Plan left, Plan right) {
    Pair pair = new Pair(left.tree, right.tree);
    int leftInputs = left.tree.inputs();
    int rightInputs = right.tree.inputs();
    boolean isLinked = false;
    boolean isOnKey = false;
    boolean isSent = false;
    for (Link link : links) {
      if (link.leads(leftInputs, rightInputs)) {
        isLinked = true;
        isOnKey |= link.isOnKey;
        isSent |= link.isSent;
      }
    }
    double rows = rowsOfSet[leftInputs | rightInputs];
    double leftRows = rowsOfSet[leftInputs];
    TableAccess table = tableOf(rightInputs);
    double lookUp =
        isLinked && table != null
            ? JoinChoice.keyCost(table, isOnKey, leftRows)
            : Double.POSITIVE_INFINITY;
    if (isSent && Double.isFinite(left.work + right.work)) {
      double work = left.work + Math.min(lookUp * IN_STORE, right.work) + rows * IN_STORE;
      return new Plan(pair, work + rows, work);
    }
    return new Plan(
        pair,
        left.cost + Math.min(lookUp, right.cost) + rows * (isLinked ? 1 : PRODUCT_RISK),
        Double.POSITIVE_INFINITY);
  }

  private void link(RexNode condition, StorePlanner stores) {
    Equality equality =
        Equality.of(
            condition, side -> graph.inputsOf(side) != 0, side -> graph.inputsOf(side) != 0);
    if (equality == null) {
      return;
    }
    int left = graph.inputsOf(equality.left());
    int right = graph.inputsOf(equality.right());
    if ((left & right) == 0) {
      boolean isSent =
          tableOf(left) != null
              && tableOf(right) != null
              && stores.takes(graph.part(new Pair(leafOf(left), leafOf(right))));
      links.add(new Link(left, right, isOnKey(equality, right), isSent));
      links.add(new Link(right, left, isOnKey(equality.reversed(), left), isSent));
    }
  }

  private boolean isOnKey(Equality equality, int right) {
    TableAccess table = tableOf(right);
    return table != null
        && table.canLookUp()
        && equality.isOn(
            graph.firstFieldOf(leafOf(right).input()) + table.definition().keyColumn());
  }

  /**
   * For each set that an equality reads, the share of its product that passes. A row refers to one
   * row of the table whose key it names, or else of the smaller one.
   */
  private Map<Integer, Double> passing() {
    Map<Integer, Double> shares = new HashMap<>();
    for (Link link : links) {
      double keys = link.isOnKey ? sizeOf(link.to) : Math.min(sizeOf(link.from), sizeOf(link.to));
      shares.merge(link.from | link.to, 1 / keys, Math::min);
    }
    return shares;
  }

  private double rowsOf(int set, Map<Integer, Double> passing) {
    double rows = 1;
    for (int input = 0; input < rowsOfInput.length; input++) {
      rows *= (set >> input & 1) == 0 ? 1 : rowsOfInput[input];
    }
    for (Map.Entry<Integer, Double> share : passing.entrySet()) {
      rows *= (share.getKey() & ~set) == 0 ? share.getValue() : 1;
    }
    return Math.max(1, rows);
  }

  /** That of the set's first input, before its conditions. */
  private double sizeOf(int set) {
    return Math.max(1, RowCounts.of(inputOf(set)));
  }

  /** Null unless the set is one stored table. */
  private @Nullable TableAccess tableOf(int set) {
    return Integer.bitCount(set) == 1 ? Pushdown.storedTable(inputOf(set)) : null;
  }

  private RelNode inputOf(int set) {
    return graph.inputs.get(leafOf(set).input());
  }

  private static Leaf leafOf(int set) {
    return new Leaf(Integer.numberOfTrailingZeros(set));
  }
}
