package sqlrec.compiler.summary;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Table;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.operator.order.CellOrder;

/** Summaries that keep the value of one row. */
final class Choices {
  private Choices() {}

  /** {@code MAX}, or with a sign of -1 {@code MIN}. */
  static Supplier<Summary> extreme(int argument, DataType type, int sign) {
    return type.kind().storage() == TypeKind.Storage.OBJECT
        ? () -> new AtExtreme(argument, argument, sign)
        : () -> new UnboxedExtreme(argument, type, sign);
  }

  /** Compares longs that sort as the cells do. */
  private static final class UnboxedExtreme implements Summary {
    private final int argument;
    private final DataType type;

    /** All ones for a minimum: complementing reverses the order. */
    private final long flip;

    private long best = Long.MIN_VALUE;
    private boolean isEmpty = true;

    UnboxedExtreme(int argument, DataType type, int sign) {
      this.argument = argument;
      this.type = type;
      this.flip = sign < 0 ? -1 : 0;
    }

    @Override
    public void add(Table rows, int row) {
      add(rows, row, row + 1);
    }

    @Override
    public void add(Table rows, int from, int to) {
      Column values = rows.column(argument);
      boolean isWhole = type.kind().storage() == TypeKind.Storage.LONG;
      for (int row = from; row < to; row++) {
        if (!values.isNull(row)) {
          long rank =
              isWhole
                  ? values.getLong(row)
                  : sortable(Double.doubleToLongBits(values.getDouble(row)));
          best = Math.max(best, rank ^ flip);
          isEmpty = false;
        }
      }
    }

    @Override
    public void merge(Summary later) {
      best = Math.max(best, ((UnboxedExtreme) later).best);
      isEmpty &= ((UnboxedExtreme) later).isEmpty;
    }

    @Override
    public @Nullable Object result() {
      if (isEmpty) {
        return null;
      }
      long rank = best ^ flip;
      return switch (type.kind()) {
        case BOOLEAN -> Boolean.valueOf(rank != 0);
        case TINYINT -> Byte.valueOf((byte) rank);
        case SMALLINT -> Short.valueOf((short) rank);
        case INTEGER, DATE, TIME -> Integer.valueOf((int) rank);
        case FLOAT -> Float.valueOf((float) Double.longBitsToDouble(sortable(rank)));
        case DOUBLE -> Double.valueOf(Double.longBitsToDouble(sortable(rank)));
        default -> Long.valueOf(rank);
      };
    }

    /** Its own inverse. */
    private static long sortable(long bits) {
      return bits ^ ((bits >> 63) & Long.MAX_VALUE);
    }
  }

  /** The value of the first row that has the greatest key, or with a sign of -1 the least. */
  static final class AtExtreme implements Summary {
    private final int valueColumn;
    private final int keyColumn;
    private final int sign;
    private @Nullable Object value;
    private @Nullable Object key;

    AtExtreme(int valueColumn, int keyColumn, int sign) {
      this.valueColumn = valueColumn;
      this.keyColumn = keyColumn;
      this.sign = sign;
    }

    @Override
    public void add(Table rows, int row) {
      Object other = rows.column(keyColumn).get(row);
      if (losesTo(other)) {
        key = other;
        value = rows.column(valueColumn).get(row);
      }
    }

    @Override
    public void merge(Summary later) {
      if (losesTo(((AtExtreme) later).key)) {
        key = ((AtExtreme) later).key;
        value = ((AtExtreme) later).value;
      }
    }

    @Override
    public @Nullable Object result() {
      return value;
    }

    private boolean losesTo(@Nullable Object other) {
      return other != null
          && (key == null || Integer.signum(CellOrder.compare(other, key)) == sign);
    }
  }

  /** {@code FIRST_VALUE} and {@code LAST_VALUE}. */
  static final class AtEnd implements Summary {
    private final int argument;
    private final boolean isFirst;
    private final boolean skipsNulls;
    private @Nullable Object value;
    private boolean isEmpty = true;

    AtEnd(int argument, boolean isFirst, boolean skipsNulls) {
      this.argument = argument;
      this.isFirst = isFirst;
      this.skipsNulls = skipsNulls;
    }

    @Override
    public void add(Table rows, int row) {
      add(rows, row, row + 1);
    }

    @Override
    public void add(Table rows, int from, int to) {
      Column values = rows.column(argument);
      for (int i = 0; i < to - from && (isEmpty || !isFirst); i++) {
        int row = isFirst ? from + i : to - 1 - i;
        if (!skipsNulls || !values.isNull(row)) {
          value = values.get(row);
          isEmpty = false;
          return;
        }
      }
    }

    @Override
    public void merge(Summary later) {
      if (!((AtEnd) later).isEmpty && (isEmpty || !isFirst)) {
        value = ((AtEnd) later).value;
        isEmpty = false;
      }
    }

    @Override
    public @Nullable Object result() {
      return value;
    }
  }
}
