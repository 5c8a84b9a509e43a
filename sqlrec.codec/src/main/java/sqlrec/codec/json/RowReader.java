package sqlrec.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.api.table.TypeKind;

/**
 * Reads JSON objects as rows of one schema. Keys match case-sensitively, a missing key is NULL and
 * a surplus one is ignored. Make one per schema and keep it. Safe for any thread.
 */
public final class RowReader {
  private final Schema schema;
  private final PlainRows plainRows;
  private final DataType[] types;
  private final SerializedString[] keys;
  private final Map<String, Integer> columnsByKey = new HashMap<>();

  public RowReader(Schema schema) {
    this.schema = schema;
    this.plainRows = new PlainRows(schema);
    this.types = new DataType[schema.size()];
    this.keys = new SerializedString[schema.size()];
    for (int column = 0; column < keys.length; column++) {
      types[column] = schema.type(column);
      keys[column] = new SerializedString(schema.name(column));
      columnsByKey.putIfAbsent(schema.name(column), column);
    }
  }

  public Schema schema() {
    return schema;
  }

  /**
   * Reads the array of objects that starts at the parser's current token.
   *
   * @throws IOException if the JSON is malformed; see {@link Json#malformed}
   * @throws SqlRecException naming the row and column of a value that does not fit
   */
  public Table readArray(JsonParser parser) throws IOException {
    if (parser.currentToken() != JsonToken.START_ARRAY) {
      throw Json.unexpected(parser, "an array of rows");
    }
    TableBuilder table = new TableBuilder(schema, 1);
    PendingRow row = new PendingRow();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      try {
        row.read(parser);
      } catch (SqlRecException e) {
        throw e.within("row " + (table.rowCount() + 1));
      }
      row.addTo(table);
    }
    return table.build();
  }

  /** Reads one row from each document. A bad one yields no row and spoils no other. */
  public Table readEach(Documents documents, Rejections rejections) {
    Table leading = plainRows.readLeading(documents);
    if (leading.rowCount() == documents.size()) {
      return leading;
    }
    TableBuilder table = new TableBuilder(schema, documents.size());
    for (int column = 0; column < types.length; column++) {
      table.column(column).addAll(leading.column(column));
    }
    PendingRow row = new PendingRow();
    int next = leading.rowCount();
    while (next < documents.size()) {
      next = readRun(documents, next, row, table);
      if (next < documents.size()) {
        try {
          readAlone(documents, next, row);
          row.addTo(table);
        } catch (SqlRecException e) {
          rejections.reject(next, e);
        }
        next++;
      }
    }
    return table.build();
  }

  /**
   * Reads with one parser for as long as each object fills its document, and says where it stopped.
   */
  private int readRun(Documents documents, int first, PendingRow row, TableBuilder table) {
    int origin = documents.start(first);
    int next = first;
    try (JsonParser parser = documents.parser(first, documents.size())) {
      while (next < documents.size()) {
        parser.nextToken();
        row.read(parser);
        if (origin + parser.currentLocation().getByteOffset() != documents.end(next)) {
          break;
        }
        row.addTo(table);
        next++;
      }
      return next;
    } catch (IOException | SqlRecException e) {
      // The parser may have strayed into a neighbour, so only reading it alone tells the true
      // fault.
      return next;
    }
  }

  private static void readAlone(Documents documents, int index, PendingRow row) {
    try (JsonParser parser = documents.parser(index, index + 1)) {
      parser.nextToken();
      row.read(parser);
      Json.requireEnd(parser);
    } catch (IOException e) {
      throw Json.malformed(e);
    }
  }

  /** Hears of documents that are not rows, in order. It may throw, which ends the reading. */
  @FunctionalInterface
  public interface Rejections {
    void reject(int document, SqlRecException cause);
  }

  /** How a cell of a pending row is held. */
  private enum Held {
    LONG,
    DOUBLE,
    BOXED
  }

  /** Holds a row's cells until all are read, since a column cannot give one back. */
  private final class PendingRow {
    private final Held[] held = new Held[types.length];
    private final long[] longs = new long[types.length];
    private final double[] doubles = new double[types.length];
    private final @Nullable Object[] boxed = new Object[types.length];

    void read(JsonParser parser) throws IOException {
      if (parser.currentToken() != JsonToken.START_OBJECT) {
        throw Json.unexpected(parser, "an object");
      }
      Arrays.fill(held, Held.BOXED);
      Arrays.fill(boxed, null);
      int column = 0;
      while (true) {
        // Keys mostly come in declared order, and then comparing bytes finds them.
        if (column == keys.length) {
          parser.nextToken();
        } else if (parser.nextFieldName(keys[column])) {
          readCell(parser, column++);
          continue;
        }
        if (parser.currentToken() == JsonToken.END_OBJECT) {
          return;
        }
        Integer named = columnsByKey.get(parser.currentName());
        if (named == null) {
          parser.nextToken();
          parser.skipChildren();
        } else {
          column = named;
          readCell(parser, column++);
        }
      }
    }

    private void readCell(JsonParser parser, int column) throws IOException {
      JsonToken token = parser.nextToken();
      TypeKind kind = types[column].kind();
      if (token == JsonToken.VALUE_NUMBER_INT && fitsUnboxed(kind, parser.getNumberType())) {
        longs[column] = parser.getLongValue();
        held[column] = Held.LONG;
        return;
      }
      if (token == JsonToken.VALUE_NUMBER_FLOAT && kind.storage() == TypeKind.Storage.DOUBLE) {
        double number = parser.getDoubleValue();
        doubles[column] = kind == TypeKind.FLOAT ? (double) (float) number : number;
        if (Double.isFinite(doubles[column])) {
          held[column] = Held.DOUBLE;
          return;
        }
      }
      try {
        boxed[column] = CellReader.read(parser, types[column]);
        held[column] = Held.BOXED;
      } catch (SqlRecException e) {
        throw e.within("column `" + schema.name(column) + "`");
      }
    }

    private static boolean fitsUnboxed(TypeKind kind, JsonParser.NumberType width) {
      return switch (kind) {
        case BIGINT, TIMESTAMP -> width != JsonParser.NumberType.BIG_INTEGER;
        case INTEGER -> width == JsonParser.NumberType.INT;
        default -> false;
      };
    }

    void addTo(TableBuilder table) {
      for (int column = 0; column < held.length; column++) {
        switch (held[column]) {
          case LONG -> table.column(column).addLong(longs[column]);
          case DOUBLE -> table.column(column).addDouble(doubles[column]);
          case BOXED -> table.column(column).add(boxed[column]);
        }
      }
    }
  }
}
