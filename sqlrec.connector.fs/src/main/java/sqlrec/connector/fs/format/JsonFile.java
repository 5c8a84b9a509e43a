package sqlrec.connector.fs.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TableBuilder;
import sqlrec.api.table.TypeKind;
import sqlrec.codec.json.Json;
import sqlrec.connector.fs.location.DataFile;
import sqlrec.connector.fs.time.TimeCells;

/** One reading of one file of JSON objects, which stand in an array or one after another. */
public final class JsonFile implements RowSource {
  private final DataFile file;
  private final Schema schema;
  private final TimeCells times;
  private final InputStream bytes;
  private final Map<String, Integer> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final BitSet inFile = new BitSet();
  private final BitSet inRow = new BitSet();
  private @Nullable JsonParser opened;
  private boolean isInArray;
  private boolean hasFields;
  private long rowLine;

  public JsonFile(DataFile file, Schema schema, TimeCells times) throws IOException {
    this.file = file;
    this.schema = schema;
    this.times = times;
    this.bytes = file.openText();
    schema.names().forEach(name -> columns.put(name, columns.size()));
  }

  @Override
  public boolean readInto(TableBuilder rows) throws IOException {
    try {
      JsonParser parser = opened == null ? factory().createParser(bytes) : opened;
      opened = parser;
      if (!findRow(parser)) {
        checkNames();
        return false;
      }
      rowLine = parser.currentTokenLocation().getLineNr();
      try {
        readRow(parser, rows);
        return true;
      } catch (SqlRecException e) {
        JsonLocation at = parser.currentTokenLocation();
        throw e.within(file.name() + ", line " + at.getLineNr() + ", column " + at.getColumnNr());
      }
    } catch (JsonProcessingException | CharConversionException e) {
      boolean isCharset = String.valueOf(e.getMessage()).contains("UTF-");
      throw Json.malformed(e).within(file.name()).noting(isCharset ? "; save it as UTF-8" : "");
    }
  }

  @Override
  public long place() {
    return rowLine;
  }

  @Override
  public void close() throws IOException {
    (opened == null ? bytes : opened).close();
  }

  /** Python writes NaN and Infinity bare. */
  private static JsonFactory factory() {
    return new JsonFactoryBuilder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();
  }

  /** Moves to the next value, past the brackets of arrays at the top. */
  private boolean findRow(JsonParser parser) throws IOException {
    while (parser.nextToken() == (isInArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
      isInArray = !isInArray;
    }
    return parser.currentToken() != null;
  }

  private void readRow(JsonParser parser, TableBuilder rows) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      throw Json.unexpected(parser, "an object for each row");
    }
    inRow.clear();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      hasFields = true;
      parser.nextToken();
      Integer column = columns.get(name.strip());
      if (column == null) {
        parser.skipChildren();
      } else if (inRow.get(column)) {
        throw new SqlRecException(
            ErrorCode.BAD_VALUE, "the object has `" + schema.name(column) + "` twice");
      } else {
        inRow.set(column);
        try {
          rows.column(column).add(cell(parser, column));
        } catch (SqlRecException e) {
          throw e.within("field `" + name + "`");
        }
      }
    }
    inFile.or(inRow);
    for (int column = inRow.nextClearBit(0);
        column < schema.size();
        column = inRow.nextClearBit(column + 1)) {
      rows.column(column).addNull();
    }
  }

  private @Nullable Object cell(JsonParser parser, int column) throws IOException {
    JsonToken token = parser.currentToken();
    DataType type = schema.type(column);
    if (token == JsonToken.VALUE_NUMBER_FLOAT && parser.isNaN()) {
      if (type.kind().storage() != TypeKind.Storage.DOUBLE) {
        throw new SqlRecException(
            ErrorCode.BAD_VALUE, parser.getText() + " is no " + type + "; write null for no value");
      }
      return parser.getDoubleValue();
    }
    if (!times.holds(column) || !(token.isNumeric() || token == JsonToken.VALUE_STRING)) {
      return Json.read(parser, type);
    }
    boolean isMillis = token.isNumeric() && type.kind() == TypeKind.TIMESTAMP && !times.hasUnit();
    if (!isMillis && !times.lacksUnit(column, parser.getText())) {
      return times.parse(column, parser.getText());
    }
    try {
      // In our own JSON a number counts the days of a DATE, and otherwise milliseconds.
      return Json.read(parser, type);
    } catch (SqlRecException e) {
      return times.parse(column, parser.getText());
    }
  }

  /** A missing field is NULL, so a wrong file would otherwise read as rows of NULLs. */
  private void checkNames() {
    if (hasFields && inFile.isEmpty()) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          file.name()
              + ": no object has any of the fields "
              + String.join(", ", schema.names())
              + "; the rows must be at the top of the file, not inside another object");
    }
    if (hasFields) {
      FieldNames.warnOfAbsent(file, schema, inFile);
    }
  }
}
