package sqlrec.compiler.fallback;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;
import sqlrec.compiler.expression.Casts;

/** Converts cells to and from the classes that Calcite's generated code uses. */
public final class CalciteCells {
  private CalciteCells() {}

  public static @Nullable Object toCalcite(@Nullable Object cell, DataType type) {
    if (cell instanceof ByteBuffer bytes) {
      byte[] copy = new byte[bytes.remaining()];
      bytes.duplicate().get(copy);
      return new ByteString(copy);
    }
    return type.kind() == TypeKind.ROW && cell instanceof List<?> fields ? fields.toArray() : cell;
  }

  public static @Nullable Object fromCalcite(@Nullable Object cell, DataType type) {
    return switch (cell) {
      case ByteString bytes -> ByteBuffer.wrap(bytes.getBytes());
      case Object[] fields -> Values.convert(Arrays.asList(fields), type);
      case null, default -> Casts.cast(cell, DataType.NULL, type);
    };
  }
}
