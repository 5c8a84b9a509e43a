package sqlrec.connector.fs.parquet;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TableBuilder;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;
import sqlrec.connector.fs.format.FieldNames;
import sqlrec.connector.fs.format.RowSource;
import sqlrec.connector.fs.location.DataFile;
import sqlrec.connector.fs.time.TimeCells;

/** One reading of one Parquet file. It holds the declared columns of one row group at a time. */
public final class ParquetFile implements RowSource {
  private final DataFile file;
  private final Schema schema;
  private final ParquetFileReader reader;
  private final MessageColumnIO columns;
  private final Records records;

  /** Where each declared column is in a record, or -1. */
  private final int[] fields;

  private final List<Function<@Nullable Object, @Nullable Object>> conversions = new ArrayList<>();
  private @Nullable RecordReader<List<?>> group;
  private long leftInGroup;
  private long row;

  public static RowSource open(DataFile file, Schema schema, TimeCells times) throws IOException {
    long length = file.length();
    if (length == 0) {
      // Hive writes such a file for a bucket with no rows.
      return _ -> false;
    }
    ParquetFileReader reader;
    try {
      reader =
          ParquetFileReader.open(
              new Input(file, length),
              ParquetReadOptions.builder(new PlainParquetConfiguration())
                  .withCodecFactory(new ParquetCodecs())
                  .usePageChecksumVerification(true)
                  .build());
    } catch (RuntimeException e) {
      throw damaged(e).within(file.name());
    }
    try {
      return new ParquetFile(file, schema, times, reader);
    } catch (RuntimeException e) {
      reader.close();
      throw damaged(e).within(file.name());
    }
  }

  private ParquetFile(DataFile file, Schema schema, TimeCells times, ParquetFileReader reader) {
    this.file = file;
    this.schema = schema;
    this.reader = reader;
    MessageType stored = reader.getFileMetaData().getSchema();
    List<String> names = stored.getFields().stream().map(Type::getName).toList();
    List<Type> wanted = new ArrayList<>();
    BitSet present = new BitSet();
    fields = new int[schema.size()];
    for (int column = 0; column < fields.length; column++) {
      int found = find(schema.name(column), names);
      fields[column] = found < 0 ? -1 : wanted.size();
      if (found >= 0) {
        wanted.add(stored.getType(found));
        present.set(column);
      }
    }
    if (wanted.isEmpty()) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          "it has the columns "
              + names
              + ", and none of "
              + schema.names()
              + Spelling.hint(schema.name(0), names));
    }
    FieldNames.warnOfAbsent(file, schema, present);
    MessageType projection = new MessageType(stored.getName(), wanted);
    reader.setRequestedSchema(projection);
    columns = new ColumnIOFactory(reader.getFileMetaData().getCreatedBy()).getColumnIO(projection);
    ParquetCells.Shape shape = ParquetCells.struct(wanted);
    records = new Records(shape);
    for (int column = 0; column < fields.length; column++) {
      try {
        conversions.add(
            fields[column] < 0
                ? _ -> null
                : conversion(shape.type().parts().get(fields[column]).type(), column, times));
      } catch (SqlRecException e) {
        throw inColumn(e, column);
      }
    }
  }

  @Override
  public boolean readInto(TableBuilder rows) throws IOException {
    try {
      while (leftInGroup == 0) {
        PageReadStore pages = reader.readNextRowGroup();
        if (pages == null) {
          return false;
        }
        leftInGroup = pages.getRowCount();
        group = columns.getRecordReader(pages, records);
      }
      add(requireNonNull(group).read(), rows);
      leftInGroup--;
      row++;
      return true;
    } catch (EOFException | RuntimeException e) {
      throw damaged(e).within(file.name() + ", row " + (row + 1));
    }
  }

  @Override
  public long place() {
    return row;
  }

  @Override
  public String unit() {
    return "row";
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  private void add(List<?> record, TableBuilder rows) {
    for (int column = 0; column < fields.length; column++) {
      try {
        Object cell = fields[column] < 0 ? null : record.get(fields[column]);
        rows.column(column).add(conversions.get(column).apply(cell));
      } catch (SqlRecException e) {
        throw inColumn(e, column);
      }
    }
  }

  /** A time that the file holds as text or as a plain number is read as it is from CSV. */
  private Function<@Nullable Object, @Nullable Object> conversion(
      DataType from, int column, TimeCells times) {
    DataType to = schema.type(column);
    if (!times.holds(column)
        || from.equals(to)
        || from.kind() == TypeKind.TIMESTAMP
        || !from.parts().isEmpty()) {
      return ParquetCells.conversion(from, to);
    }
    return cell -> cell == null ? null : times.parse(column, Values.text(cell, from));
  }

  /** The name as it is spelled, or else the only one that differs in case or outer spaces. */
  private static int find(String name, List<String> names) {
    List<String> alike =
        names.contains(name)
            ? List.of(name)
            : names.stream().filter(other -> other.strip().equalsIgnoreCase(name)).toList();
    if (alike.size() > 1) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          "`" + name + "` may be any of " + alike + "; spell it as one of them");
    }
    return alike.isEmpty() ? -1 : names.indexOf(alike.getFirst());
  }

  private SqlRecException inColumn(SqlRecException failure, int column) {
    return failure.within("column `" + schema.name(column) + "`");
  }

  /** The library reports a fault in a file with whatever exception it runs into. */
  private static SqlRecException damaged(Exception failure) {
    SqlRecException cause = SqlRecException.from(failure);
    String detail = failure instanceof EOFException ? "a column ends early" : cause.reason();
    return cause.code() != ErrorCode.EXECUTION
        ? cause
        : new SqlRecException(
            ErrorCode.BAD_VALUE,
            "the file is not Parquet, or is cut short, damaged or encrypted (" + detail + ")",
            failure);
  }

  private record Input(DataFile file, long getLength) implements InputFile {
    @Override
    public SeekableInputStream newStream() throws IOException {
      return file.open();
    }

    @Override
    public String toString() {
      return "it";
    }
  }

  private static final class Records extends RecordMaterializer<List<?>> {
    private final GroupConverter root;
    private List<?> current = List.of();

    Records(ParquetCells.Shape shape) {
      root = shape.converter().apply(cells -> current = (List<?>) cells).asGroupConverter();
    }

    @Override
    public List<?> getCurrentRecord() {
      return current;
    }

    @Override
    public GroupConverter getRootConverter() {
      return root;
    }
  }
}
