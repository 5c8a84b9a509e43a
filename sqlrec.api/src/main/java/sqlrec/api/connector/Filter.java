package sqlrec.api.connector;

import java.math.BigDecimal;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A condition on a table's rows, in the engine's terms: text is compared by code point with case
 * and trailing spaces, NaN is the largest number, and a NULL cell passes nothing but {@link
 * IsNull}. A column is a position in the schema, and a value is a cell of that column's type, never
 * null.
 *
 * <p>There is no negation, so a store may take any part as true: one that it cannot evaluate, and
 * one of a kind that a later release adds.
 */
@ProviderType
public interface Filter {
  /** Every row passes. */
  Filter NONE = new And(List.of());

  /** All parts pass. */
  record And(List<Filter> parts) implements Filter {}

  /** At least one part passes. There is at least one. */
  record Or(List<Filter> parts) implements Filter {}

  /** The cell is NULL. */
  record IsNull(int column) implements Filter {}

  /** The cell is not NULL. */
  record IsNotNull(int column) implements Filter {}

  /** The cell equals one of the values. There is at least one, and there may be very many. */
  record In(int column, List<Object> values) implements Filter {}

  /**
   * The text is these pieces in order, with anything between them: {@code LIKE 'a%b%'} is "a", "b"
   * and "". No character of a piece is a wildcard.
   */
  record Like(int column, List<String> pieces) implements Filter {}

  /** The array has this element. */
  record Contains(int column, Object element) implements Filter {}

  /** The cell, on the left, stands in this relation to the value. */
  record Comparison(int column, Relation relation, Object value) implements Filter {
    /**
     * What a stored value must pass, where the store is more precise than the column and reading
     * rounds: the stored 0.126 is read as the DECIMAL 0.13, so {@code = 0.13} gives {@code > 0.12
     * AND < 0.14}. The value must be a finite number or a time.
     */
    public Filter beforeRounding() {
      Filter notBelow = new Comparison(column, Relation.GREATER, neighbour(-1));
      Filter notAbove = new Comparison(column, Relation.LESS, neighbour(1));
      return switch (relation) {
        case EQUAL -> new And(List.of(notBelow, notAbove));
        case GREATER_OR_EQUAL -> notBelow;
        case LESS_OR_EQUAL -> notAbove;
        case NOT_EQUAL, LESS, GREATER -> this;
      };
    }

    private Object neighbour(int step) {
      return switch (value) {
        case Float number -> Math.nextAfter(number, step * Double.POSITIVE_INFINITY);
        case Double number -> Math.nextAfter(number, step * Double.POSITIVE_INFINITY);
        case BigDecimal number -> number.add(BigDecimal.valueOf(step, number.scale()));
        case Integer number -> Math.addExact(number, step);
        default -> Math.addExact(((Number) value).longValue(), step);
      };
    }
  }

  /** The six comparisons. */
  enum Relation {
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">=");

    private final String symbol;

    Relation(String symbol) {
      this.symbol = symbol;
    }

    /** As SQL writes it. */
    public String symbol() {
      return symbol;
    }
  }
}
