package sqlrec.compiler.plan;

import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelFieldCollation;
import sqlrec.compiler.operator.order.RowOrder;

/** Translates Calcite's collations. */
public final class Orderings {
  private Orderings() {}

  public static RowOrder of(List<RelFieldCollation> keys, IntUnaryOperator columnOf) {
    return new RowOrder(
        keys.stream()
            .map(
                key -> {
                  boolean descending = key.getDirection().isDescending();
                  boolean nullsFirst =
                      key.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
                          ? descending
                          : key.nullDirection == RelFieldCollation.NullDirection.FIRST;
                  return new RowOrder.Key(
                      columnOf.applyAsInt(key.getFieldIndex()), descending, nullsFirst);
                })
            .toList());
  }
}
