package sqlrec.connector.fs.format;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.FieldModifier;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TableBuilder;
import sqlrec.api.table.TypeKind;
import sqlrec.connector.fs.location.DataFile;
import sqlrec.connector.fs.time.TimeCells;

/** One reading of one CSV file. Every error names the file and the line. */
public final class CsvFile implements RowSource {
  private static final Logger LOG = LoggerFactory.getLogger(CsvFile.class);
  private static final char BYTE_ORDER_MARK = '\uFEFF';
  private static final char UNDECODABLE = '\uFFFD';

  private final DataFile file;
  private final CsvOptions options;
  private final Schema schema;
  private final CsvCells cells;
  private final BufferedReader text;
  private @Nullable Iterator<CsvRecord> records;
  private @Nullable CsvColumns columns;
  private boolean headerIsSpaced;

  /** Where the record that is being read starts. */
  private long line = 1;

  private long rowLine;

  /** The fields of the record that stood in quotes, if that matters. */
  private final BitSet quoted = new BitSet();

  public CsvFile(DataFile file, CsvOptions options, Schema schema, TimeCells times)
      throws IOException {
    this.file = file;
    this.options = options;
    this.schema = schema;
    this.cells = new CsvCells(schema, options, times);
    // A decoder, unlike a charset, reports bytes that are not its own.
    this.text =
        new BufferedReader(new InputStreamReader(file.openText(), options.charset().newDecoder()));
  }

  @Override
  public boolean readInto(TableBuilder rows) throws IOException {
    try {
      if (records == null) {
        records = parse().iterator();
      }
      boolean added = false;
      while (!added && records.hasNext()) {
        List<String> fields = records.next().getFields();
        added = read(fields, rows);
        quoted.clear();
        rowLine = line;
        line += 1 + lineBreaks(fields);
      }
      return added;
    } catch (SqlRecException e) {
      throw atLine(e);
    } catch (CsvParseException e) {
      throw atLine(
          new SqlRecException(
              ErrorCode.BAD_VALUE,
              "a quoted field is not closed, text follows its closing quote, or the row is over 16 MiB; if quotes are plain text in this file, set 'csv.quote-character' = ''",
              e));
    } catch (CharacterCodingException e) {
      throw undecodable(e);
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CharacterCodingException cause) {
        throw undecodable(cause);
      }
      throw requireNonNull(e.getCause());
    }
  }

  @Override
  public long place() {
    return rowLine;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  private CsvReader<CsvRecord> parse() throws IOException {
    text.mark(1);
    if (text.read() != BYTE_ORDER_MARK) {
      text.reset();
    }
    while (line <= options.skippedLines() && text.readLine() != null) {
      line++;
    }
    return CsvReader.builder()
        .fieldSeparator(options.delimiter())
        .quoteCharacter(options.quote())
        .allowUnclosedQuote(false)
        // These three are judged here, where the error can say what to do.
        .skipEmptyLines(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .build(CsvRecordHandler.builder().fieldModifier(new QuoteNoter()).build(), text);
  }

  private final class QuoteNoter implements FieldModifier {
    @Override
    public String modify(long startLine, int index, boolean isQuoted, String field) {
      if (isQuoted && options.quotedIsText()) {
        quoted.set(index);
      }
      return field;
    }
  }

  /** Tells whether the row held data. */
  private boolean read(List<String> row, TableBuilder rows) {
    if (isBlank(row) && quoted.isEmpty()) {
      return false;
    }
    if (columns == null) {
      columns = CsvColumns.of(cells, row);
      if (options.hasHeader()) {
        headerIsSpaced = isSpaced(row);
        if (!columns.byName()) {
          LOG.warn(
              "{}: the header names no declared column, so columns are taken by position",
              file.name());
        }
        return false;
      }
    }
    columns.check(row, line);
    List<String> fields = headerIsSpaced && isSpaced(row) ? withoutSpacing(row) : row;
    for (int column = 0; column < schema.size(); column++) {
      int field = columns.fields()[column];
      boolean isText = quoted.get(field) && schema.type(column).kind() == TypeKind.VARCHAR;
      try {
        rows.column(column)
            .add(isText ? fields.get(field) : cells.parse(fields.get(field), column));
      } catch (SqlRecException e) {
        throw e.within("column `" + schema.name(column) + "`");
      }
    }
    return true;
  }

  /** Whether a space follows every delimiter, as in "id, title". */
  private static boolean isSpaced(List<String> row) {
    return row.stream().skip(1).allMatch(field -> field.isEmpty() || field.startsWith(" "));
  }

  private List<String> withoutSpacing(List<String> row) {
    List<String> fields = new ArrayList<>(row);
    for (int field = 1; field < fields.size(); field++) {
      fields.set(field, row.get(field).stripLeading());
      if (fields.get(field).indexOf(options.quote()) == 0) {
        throw new SqlRecException(
            ErrorCode.BAD_VALUE,
            "a quote must follow its delimiter directly; remove the space between them");
      }
    }
    return fields;
  }

  private static boolean isBlank(List<String> row) {
    for (String field : row) {
      if (!field.isBlank()) {
        return false;
      }
    }
    return true;
  }

  private static long lineBreaks(List<String> row) {
    long count = 0;
    for (String field : row) {
      if (field.indexOf('\n') >= 0 || field.indexOf('\r') >= 0) {
        count += (field + ".").lines().count() - 1;
      }
    }
    return count;
  }

  private SqlRecException undecodable(CharacterCodingException failure) throws IOException {
    // Decoding runs ahead of parsing, so the line is found by reading again, leniently.
    try (BufferedReader again =
        new BufferedReader(new InputStreamReader(file.openText(), options.charset()))) {
      line = 1 + again.lines().takeWhile(content -> content.indexOf(UNDECODABLE) < 0).count();
    }
    return atLine(
        new SqlRecException(
            ErrorCode.BAD_VALUE,
            "the file is not "
                + options.charset()
                + " text; set 'csv.charset', for example to 'windows-1252' or 'UTF-16'",
            failure));
  }

  private SqlRecException atLine(SqlRecException failure) {
    return failure.within(file.name() + ", line " + line);
  }
}
