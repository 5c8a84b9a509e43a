package sqlrec.udf.scalar;

import static sqlrec.api.table.DataType.DOUBLE;
import static sqlrec.api.table.DataType.TIMESTAMP;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.TypeKind;
import sqlrec.udf.support.Refusals;

/** How the elements of arrays and maps are brought to one type and compared. */
final class Elements {
  private static final int MOST_DIGITS = 38;
  private static final int FLOAT_DIGITS = 7;

  private Elements() {}

  /** The type that holds the values of both. */
  static DataType commonType(DataType a, DataType b) {
    if (a.equals(b) || b.kind() == TypeKind.NULL) {
      return a;
    }
    if (a.kind() == TypeKind.NULL) {
      return b;
    }
    if (a.kind().isNumber() && b.kind().isNumber()) {
      return a.kind().compareTo(b.kind()) <= 0 ? commonNumber(a, b) : commonNumber(b, a);
    }
    if (a.kind() == b.kind() && a.parts().size() == b.parts().size()) {
      List<Field> parts = new ArrayList<>();
      for (int i = 0; i < a.parts().size(); i++) {
        Field part = a.parts().get(i);
        parts.add(new Field(part.name(), commonType(part.type(), b.parts().get(i).type())));
      }
      return new DataType(a.kind(), 0, 0, parts);
    }
    if (Set.of(TypeKind.DATE, TypeKind.TIMESTAMP).containsAll(List.of(a.kind(), b.kind()))) {
      return TIMESTAMP;
    }
    throw Refusals.invalid(a + " and " + b + " have no common type; cast one to the other");
  }

  /** The arguments are in the order of {@link TypeKind}: integers, FLOAT, DOUBLE, DECIMAL. */
  private static DataType commonNumber(DataType a, DataType b) {
    if (b.kind().isInteger()) {
      return b;
    }
    if (a.kind() == TypeKind.FLOAT
        && b.kind() == TypeKind.DECIMAL
        && b.precision() <= FLOAT_DIGITS) {
      // So that the literal 0.1 is found among floats.
      return a;
    }
    if (b.kind() != TypeKind.DECIMAL || a.kind().storage() == TypeKind.Storage.DOUBLE) {
      return DOUBLE;
    }
    int scale = Math.max(a.scale(), b.scale());
    return DataType.decimal(
        Math.min(MOST_DIGITS, Math.max(wholeDigits(a), wholeDigits(b)) + scale), scale);
  }

  private static int wholeDigits(DataType type) {
    return switch (type.kind()) {
      case DECIMAL -> type.precision() - type.scale();
      case BIGINT -> 19;
      default -> 10;
    };
  }

  /** A stand-in that equals another's when the elements are equal, as 0.0 and -0.0 are. */
  static @Nullable Object key(@Nullable Object element) {
    if (element instanceof Double number) {
      return Double.valueOf(number + 0.0);
    }
    return element instanceof Float number ? Float.valueOf(number + 0.0f) : element;
  }

  static Set<@Nullable Object> keys(List<?> elements) {
    Set<@Nullable Object> keys = new HashSet<>();
    for (Object element : elements) {
      keys.add(key(element));
    }
    return keys;
  }

  /** The index of the first equal element, or -1. */
  static int indexOf(List<?> elements, Object wanted) {
    Object key = key(wanted);
    for (int i = 0; i < elements.size(); i++) {
      if (Objects.equals(key, key(elements.get(i)))) {
        return i;
      }
    }
    return -1;
  }
}
