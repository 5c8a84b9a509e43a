package sqlrec.compiler.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Nested inner joins, taken apart into inputs and conditions so that they can be put together in
 * any order. Fields are numbered across all inputs, and a set of inputs is a mask of bits.
 */
final class JoinGraph {
  /** Every order of them is weighed. Joins beyond so many make up one input. */
  private static final int MOST_INPUTS = 10;

  final List<RelNode> inputs = new ArrayList<>();
  final List<RexNode> conditions = new ArrayList<>();
  final Tree written;

  private final RelNode root;
  private final List<Integer> inputOfField = new ArrayList<>();
  private final List<RexNode> outputs;
  private int joinCount;

  /** An order of joining. */
  sealed interface Tree {
    int inputs();
  }

  record Leaf(int input) implements Tree {
    @Override
    public int inputs() {
      return 1 << input;
    }
  }

  record Pair(Tree left, Tree right) implements Tree {
    @Override
    public int inputs() {
      return left.inputs() | right.inputs();
    }
  }

  private record Part(Tree tree, List<RexNode> fields) {}

  /** A node, and which of the graph's fields it has. */
  private record Built(RelNode rel, List<Integer> fields) {
    RexNode own(RexNode expression) {
      return Rewrites.substitute(
          expression, field -> RexInputRef.of(fields.indexOf(field), rel.getRowType()));
    }
  }

  JoinGraph(RelNode root) {
    this.root = root;
    Part whole = takeApart(root);
    written = whole.tree;
    outputs = whole.fields;
  }

  /** The inputs that an expression reads. */
  int inputsOf(RexNode expression) {
    int mask = 0;
    for (int field : RelOptUtil.InputFinder.bits(expression)) {
      mask |= 1 << inputOfField.get(field);
    }
    return mask;
  }

  int firstFieldOf(int input) {
    return inputOfField.indexOf(input);
  }

  /** Some inputs joined, with the conditions among them. */
  RelNode part(Tree tree) {
    return build(tree, List.of()).rel;
  }

  /** The same rows as the root's, by joins in this order that have these hints. */
  RelNode whole(Tree tree, List<RelHint> hints) {
    Built joined = build(tree, hints);
    return LogicalProject.create(
        Rewrites.filter(
            joined.rel, conditions.stream().filter(each -> inputsOf(each) == 0).toList()),
        List.of(),
        outputs.stream().map(joined::own).toList(),
        root.getRowType().getFieldNames(),
        Set.of());
  }

  private Built build(Tree tree, List<RelHint> hints) {
    return switch (tree) {
      case Leaf(int input) -> {
        RelNode rel = inputs.get(input);
        int first = firstFieldOf(input);
        Built bare =
            new Built(
                rel,
                IntStream.range(first, first + rel.getRowType().getFieldCount()).boxed().toList());
        yield new Built(Rewrites.filter(rel, conditionsOf(tree, bare)), bare.fields);
      }
      case Pair(Tree leftTree, Tree rightTree) -> {
        Built left = build(leftTree, hints);
        Built right = build(rightTree, hints);
        Built product =
            new Built(
                join(left.rel, right.rel, List.of(), hints),
                Stream.concat(left.fields.stream(), right.fields.stream()).toList());
        yield new Built(
            join(left.rel, right.rel, conditionsOf(tree, product), hints), product.fields);
      }
    };
  }

  private static RelNode join(RelNode left, RelNode right, List<RexNode> on, List<RelHint> hints) {
    RexNode condition = Rewrites.and(on, left.getCluster().getRexBuilder());
    return LogicalJoin.create(left, right, hints, condition, Set.of(), JoinRelType.INNER);
  }

  /** Those that can be tested at this node and at none below it. */
  private List<RexNode> conditionsOf(Tree tree, Built node) {
    return conditions.stream()
        .filter(
            condition -> {
              int read = inputsOf(condition);
              return read != 0
                  && holds(tree, read)
                  && !(tree instanceof Pair(Tree left, Tree right)
                      && (holds(left, read) || holds(right, read)));
            })
        .map(node::own)
        .toList();
  }

  private static boolean holds(Tree tree, int inputs) {
    return (inputs & ~tree.inputs()) == 0;
  }

  private Part takeApart(RelNode rel) {
    if (!opens(rel)) {
      List<RexNode> fields =
          Rewrites.identity(rel).stream()
              .map(field -> RexUtil.shift(field, inputOfField.size()))
              .toList();
      fields.forEach(_ -> inputOfField.add(inputs.size()));
      inputs.add(rel);
      return new Part(new Leaf(inputs.size() - 1), fields);
    }
    if (rel instanceof Join join) {
      joinCount++;
      Part left = takeApart(join.getLeft());
      Part right = takeApart(join.getRight());
      List<RexNode> fields = Stream.concat(left.fields.stream(), right.fields.stream()).toList();
      return tested(new Part(new Pair(left.tree, right.tree), fields), join.getCondition());
    }
    Part below = takeApart(rel.getInput(0));
    return rel instanceof Filter filter
        ? tested(below, filter.getCondition())
        : new Part(
            below.tree,
            ((Project) rel)
                .getProjects().stream()
                    .map(each -> Rewrites.substitute(each, below.fields::get))
                    .toList());
  }

  private Part tested(Part part, RexNode condition) {
    conditions.addAll(RelOptUtil.conjunctions(Rewrites.substitute(condition, part.fields::get)));
    return part;
  }

  /** Whether a node is an inner join, or only filters and computes over one or a stored table. */
  private boolean opens(RelNode rel) {
    return switch (rel) {
      case Join join ->
          join.getJoinType() == JoinRelType.INNER
              && joinCount + 1 < MOST_INPUTS
              && RexUtil.isDeterministic(join.getCondition());
      case Filter filter -> RexUtil.isDeterministic(filter.getCondition()) && opensBelow(rel);
      case Project project ->
          !project.containsOver()
              && project.getProjects().stream().allMatch(RexUtil::isDeterministic)
              && opensBelow(rel);
      default -> false;
    };
  }

  private boolean opensBelow(RelNode rel) {
    return Pushdown.storedTable(rel.getInput(0)) != null || opens(rel.getInput(0));
  }
}
