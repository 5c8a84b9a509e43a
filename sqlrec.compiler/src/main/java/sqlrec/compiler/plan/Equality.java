package sqlrec.compiler.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.analysis.TypeRules;
import sqlrec.compiler.analysis.Types;

/** A conjunct that equates an expression of one side with an expression of the other. */
record Equality(RexNode conjunct, RexNode left, RexNode right, boolean nullMatchesNull) {
  /** Null unless the conjunct is such an equality, in either order. */
  static @Nullable Equality of(
      RexNode conjunct, Predicate<RexNode> isLeft, Predicate<RexNode> isRight) {
    RexNode collapsed =
        conjunct instanceof RexCall call && conjunct.getKind() != SqlKind.EQUALS
            ? RelOptUtil.collapseExpandedIsNotDistinctFromExpr(
                call, new RexBuilder(new TypeRules()))
            : conjunct;
    if (!(collapsed instanceof RexCall call)
        || (call.getKind() != SqlKind.EQUALS && call.getKind() != SqlKind.IS_NOT_DISTINCT_FROM)
        || !RexUtil.isDeterministic(call)
        // Rows with a NULL field are not equal, though their keys would be.
        || call.getOperands().getFirst().getType().isStruct()) {
      return null;
    }
    for (List<RexNode> sides :
        List.<List<RexNode>>of(call.getOperands(), call.getOperands().reversed())) {
      if (isLeft.test(sides.getFirst()) && isRight.test(sides.getLast())) {
        return new Equality(
            conjunct, sides.getFirst(), sides.getLast(), call.getKind() != SqlKind.EQUALS);
      }
    }
    return null;
  }

  /** The equalities between the two inputs of a join, whose left one has so many fields. */
  static List<Equality> across(List<RexNode> conjuncts, int leftWidth) {
    List<Equality> found = new ArrayList<>();
    for (RexNode conjunct : conjuncts) {
      Equality equality =
          of(
              conjunct,
              side -> reads(side, 0, leftWidth),
              side -> reads(side, leftWidth, Integer.MAX_VALUE));
      if (equality != null) {
        found.add(equality);
      }
    }
    return found;
  }

  Equality reversed() {
    return new Equality(conjunct, right, left, nullMatchesNull);
  }

  /** Whether an expression reads at least one field, and only fields in a range. */
  static boolean reads(RexNode expression, int from, int to) {
    ImmutableBitSet fields = RelOptUtil.InputFinder.bits(expression);
    return !fields.isEmpty() && fields.nextSetBit(0) >= from && fields.length() <= to;
  }

  /**
   * Whether the right side is a field, perhaps under a cast that loses nothing, so that converting
   * the left value to that field's type finds the equal rows.
   */
  boolean isOn(int field) {
    RexNode bare =
        right.getKind() == SqlKind.CAST ? ((RexCall) right).getOperands().getFirst() : right;
    if (nullMatchesNull || !(bare instanceof RexInputRef ref) || ref.getIndex() != field) {
      return false;
    }
    TypeKind own = Types.of(bare.getType()).kind();
    TypeKind compared = Types.of(right.getType()).kind();
    if (SqlTypeUtil.isCharacter(right.getType()) && right.getType().getPrecision() >= 0) {
      return bare.equals(right);
    }
    return (own == compared && right.getType().getScale() >= bare.getType().getScale())
        || (own.isInteger()
            && (compared == TypeKind.VARCHAR
                || (compared.isNumber() && compared.compareTo(own) > 0)))
        || (own == TypeKind.VARCHAR && compared.isInteger());
  }

  /** Whether a row found by {@link #isOn} needs no second look: no conversion can have rounded. */
  boolean isExact() {
    return Stream.of(left, right, RexUtil.removeCast(right))
            .map(side -> Types.of(side.getType()))
            .map(type -> type.kind().isInteger() ? DataType.BIGINT : type)
            .distinct()
            .count()
        == 1;
  }
}
