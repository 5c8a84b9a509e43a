package sqlrec.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;

/** Writes a boxed cell of any type. */
final class CellWriter {
  private CellWriter() {}

  static void write(JsonGenerator out, @Nullable Object cell, DataType type) throws IOException {
    if (cell == null) {
      out.writeNull();
      return;
    }
    switch (type.kind()) {
      case BOOLEAN -> out.writeBoolean((Boolean) cell);
      case TINYINT, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP ->
          out.writeNumber(((Number) cell).longValue());
      case FLOAT -> out.writeNumber((float) finite(((Number) cell).doubleValue()));
      case DOUBLE -> out.writeNumber(finite(((Number) cell).doubleValue()));
      case DECIMAL -> out.writeNumber(Values.text(cell, type));
      case VARCHAR -> out.writeString((String) cell);
      case VARBINARY -> {
        ByteBuffer buffer = (ByteBuffer) cell;
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        out.writeBinary(bytes);
      }
      case ARRAY -> {
        out.writeStartArray();
        for (Object element : (List<?>) cell) {
          write(out, element, type.element());
        }
        out.writeEndArray();
      }
      case MAP -> map(out, (Map<?, ?>) cell, type);
      case ROW -> row(out, (List<?>) cell, type.parts());
      case NULL -> out.writeNull();
    }
  }

  static double finite(double number) {
    if (!Double.isFinite(number)) {
      throw new SqlRecException(ErrorCode.BAD_VALUE, "JSON cannot hold " + number);
    }
    return number;
  }

  /** Whether a map's key reads back from its SQL text. Any other is written as its JSON text. */
  static boolean isPlainKey(DataType type) {
    return type.parts().isEmpty() && type.kind() != TypeKind.VARBINARY;
  }

  private static void map(JsonGenerator out, Map<?, ?> entries, DataType type) throws IOException {
    out.writeStartObject();
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      Object key = entry.getKey();
      if (key == null) {
        throw new SqlRecException(ErrorCode.BAD_VALUE, "JSON cannot hold a map with a NULL key");
      }
      out.writeFieldName(
          isPlainKey(type.key()) ? Values.text(key, type.key()) : Json.text(key, type.key()));
      write(out, entry.getValue(), type.element());
    }
    out.writeEndObject();
  }

  private static void row(JsonGenerator out, List<?> cells, List<Field> fields) throws IOException {
    out.writeStartObject();
    for (int i = 0; i < fields.size(); i++) {
      if (cells.get(i) != null) {
        out.writeFieldName(fields.get(i).name());
        write(out, cells.get(i), fields.get(i).type());
      }
    }
    out.writeEndObject();
  }
}
