package sqlrec.codec.json;

import com.fasterxml.jackson.core.io.SerializedString;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.FloatVector;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TypeKind;

/**
 * Reads the commonest stored rows straight into columns: keys in declared order, holding numbers,
 * booleans, ASCII text with no escape, and arrays of those. It judges nothing: at any other row it
 * stops, and the parser takes over. Safe for any thread.
 */
final class PlainRows {
  private final Schema schema;
  private final DataType[] types;
  private final TypeKind[] kinds;

  /** As in {@code "id":}. */
  private final PlainScanner.Literal[] keys;

  private final TextPool pool = new TextPool();

  PlainRows(Schema schema) {
    this.schema = schema;
    this.types = new DataType[schema.size()];
    this.kinds = new TypeKind[schema.size()];
    this.keys = new PlainScanner.Literal[schema.size()];
    for (int column = 0; column < keys.length; column++) {
      types[column] = schema.type(column);
      kinds[column] = types[column].kind();
      keys[column] =
          PlainScanner.Literal.of(
              '"' + new String(new SerializedString(schema.name(column)).asQuotedChars()) + "\":");
    }
  }

  /** One row for each document, up to the first that is not plain. */
  Table readLeading(Documents documents) {
    Reading reading = new Reading(documents);
    int count = 0;
    while (count < documents.size() && reading.readRow(count)) {
      count++;
    }
    return reading.table(count);
  }

  /** The columns being filled. Cells of a row that is given up lie beyond their end. */
  private final class Reading {
    private final Documents documents;
    private final PlainScanner in;
    private final long[][] longs = new long[types.length][];
    private final double[][] doubles = new double[types.length][];
    private final @Nullable Object[][] objects = new Object[types.length][];
    private final long[] @Nullable [] nulls = new long[types.length][];

    private int lastDimension;

    Reading(Documents documents) {
      this.documents = documents;
      this.in = new PlainScanner(documents.array(), pool);
      for (int column = 0; column < types.length; column++) {
        switch (types[column].kind().storage()) {
          case LONG -> longs[column] = new long[documents.size()];
          case DOUBLE -> doubles[column] = new double[documents.size()];
          case OBJECT -> objects[column] = new Object[documents.size()];
        }
      }
    }

    boolean readRow(int row) {
      in.moveTo(documents.start(row));
      if (!in.take('{')) {
        return false;
      }
      boolean more = true;
      for (int column = 0; column < types.length; column++) {
        if (!more || !in.take(keys[column])) {
          setNull(column, row);
        } else if (readCell(column, row)) {
          more = in.takeComma();
        } else {
          return false;
        }
      }
      return !more && in.take('}') && in.position() == documents.end(row);
    }

    private boolean readCell(int column, int row) {
      if (in.takeNull()) {
        setNull(column, row);
        return true;
      }
      if (longs[column] != null) {
        longs[column][row] = in.whole(kinds[column]);
      } else if (doubles[column] != null) {
        doubles[column][row] = in.real(kinds[column]);
      } else {
        objects[column][row] = readObject(types[column]);
      }
      return in.isPlain();
    }

    private @Nullable Object readObject(DataType type) {
      return switch (type.kind()) {
        case VARCHAR -> in.text();
        case BIGINT -> Long.valueOf(in.whole(TypeKind.BIGINT));
        case INTEGER -> Integer.valueOf((int) in.whole(TypeKind.INTEGER));
        case DOUBLE -> Double.valueOf(in.real(TypeKind.DOUBLE));
        case ARRAY -> {
          in.expect('[');
          Object array = type.element().kind() == TypeKind.FLOAT ? readVector() : readList(type);
          in.expect(']');
          yield array;
        }
        default -> {
          in.giveUp();
          yield null;
        }
      };
    }

    private List<@Nullable Object> readList(DataType type) {
      List<@Nullable Object> cells = new ArrayList<>(4);
      for (boolean more = !in.isAt(']'); more && in.isPlain(); more = in.takeComma()) {
        cells.add(readObject(type.element()));
      }
      return cells;
    }

    private FloatVector readVector() {
      float[] values = new float[lastDimension];
      int size = 0;
      for (boolean more = !in.isAt(']'); more && in.isPlain(); more = in.takeComma()) {
        if (size == values.length) {
          values = Arrays.copyOf(values, size * 2 + 8);
        }
        values[size++] = (float) in.real(TypeKind.FLOAT);
      }
      lastDimension = size;
      return new FloatVector(size == values.length ? values : Arrays.copyOf(values, size));
    }

    private void setNull(int column, int row) {
      if (types[column].kind().storage() != TypeKind.Storage.OBJECT) {
        long[] bits = nulls[column];
        bits = bits == null ? new long[(documents.size() + 63) >>> 6] : bits;
        bits[row >>> 6] |= 1L << row;
        nulls[column] = bits;
      }
    }

    Table table(int size) {
      Column[] columns = new Column[types.length];
      for (int i = 0; i < columns.length; i++) {
        columns[i] =
            switch (types[i].kind().storage()) {
              case LONG -> Column.ofLongs(types[i], longs[i], nulls[i], size);
              case DOUBLE -> Column.ofDoubles(types[i], doubles[i], nulls[i], size);
              case OBJECT -> Column.ofObjects(types[i], objects[i], size);
            };
      }
      return new Table(schema, columns, size);
    }
  }
}
