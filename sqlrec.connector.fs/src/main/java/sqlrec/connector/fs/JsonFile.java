package sqlrec.connector.fs;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TableBuilder;
import sqlrec.codec.json.Json;

/** One reading of one file of JSON objects, which stand in an array or one after another. */
final class JsonFile {
  private static final Logger LOG = LoggerFactory.getLogger(JsonFile.class);

  private final Path file;
  private final Schema schema;
  private final Map<String, Integer> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final BitSet inFile = new BitSet();
  private final BitSet inRow = new BitSet();
  private boolean hasFields;

  JsonFile(Path file, Schema schema) {
    this.file = file;
    this.schema = schema;
    schema.names().forEach(name -> columns.put(name, columns.size()));
  }

  void readInto(TableBuilder rows) {
    try (InputStream bytes = Files.newInputStream(file);
        JsonParser parser = new JsonFactory().createParser(bytes)) {
      try {
        readAll(parser, rows);
      } catch (SqlRecException e) {
        JsonLocation at = parser.currentTokenLocation();
        throw e.within(file + ", line " + at.getLineNr() + ", column " + at.getColumnNr());
      }
    } catch (JsonProcessingException | CharConversionException e) {
      boolean isCharset = String.valueOf(e.getMessage()).contains("UTF-");
      throw Json.malformed(e).within(file.toString()).noting(isCharset ? "; save it as UTF-8" : "");
    } catch (IOException e) {
      throw LocalFiles.unreadable(file, e);
    }
    checkNames();
  }

  private void readAll(JsonParser parser, TableBuilder rows) throws IOException {
    while (parser.nextToken() != null) {
      if (parser.currentToken() != JsonToken.START_ARRAY) {
        readRow(parser, rows);
        continue;
      }
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        readRow(parser, rows);
      }
    }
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
          rows.column(column).add(Json.read(parser, schema.type(column)));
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

  /** A missing field is NULL, so a wrong file would otherwise read as rows of NULLs. */
  private void checkNames() {
    List<String> absent =
        IntStream.range(0, schema.size())
            .filter(column -> !inFile.get(column))
            .mapToObj(schema::name)
            .toList();
    if (hasFields && inFile.isEmpty()) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          file
              + ": no object has any of the fields "
              + String.join(", ", absent)
              + "; the rows must be at the top of the file, not inside another object");
    }
    if (hasFields && !absent.isEmpty()) {
      LOG.warn("{}: no object has the fields {}, so they are NULL", file, absent);
    }
  }
}
