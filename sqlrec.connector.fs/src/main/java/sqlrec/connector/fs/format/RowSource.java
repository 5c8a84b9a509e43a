package sqlrec.connector.fs.format;

import java.io.Closeable;
import java.io.IOException;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TableBuilder;
import sqlrec.connector.fs.location.DataFile;
import sqlrec.connector.fs.time.TimeCells;

/** One reading of one file. Every error in its content names the file and the place. */
public interface RowSource extends Closeable {
  /** Adds the next row, or tells that the file has ended. */
  boolean readInto(TableBuilder rows) throws IOException;

  /** Where the row that was last added starts, from 1. */
  default long place() {
    return 0;
  }

  /** What a {@link #place} counts. */
  default String unit() {
    return "line";
  }

  @Override
  default void close() throws IOException {}

  /** A file format, with a table's options. */
  @FunctionalInterface
  interface Format {
    RowSource open(DataFile file, Schema schema, TimeCells times) throws IOException;
  }
}
