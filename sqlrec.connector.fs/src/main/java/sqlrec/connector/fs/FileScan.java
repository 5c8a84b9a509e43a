package sqlrec.connector.fs;

import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.FilePath;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.connector.fs.format.RowSource;
import sqlrec.connector.fs.location.DataFile;
import sqlrec.connector.fs.location.Location;
import sqlrec.connector.fs.location.ReadProgress;
import sqlrec.connector.fs.time.DateOrder;
import sqlrec.connector.fs.time.TimeCells;
import sqlrec.connector.fs.time.TimeOptions;

/** Reads a table's files, one after another, in batches. */
record FileScan(Location location, RowSource.Format format, TimeOptions times, Schema schema)
    implements StoredTable {
  private static final int BATCH_ROWS = 5000;

  @Override
  public void scan(Consumer<Table> batches) {
    read(batch -> batches.accept(batch.rows()));
  }

  void read(Consumer<FilePath.Batch> batches) {
    location.withFiles(
        files -> {
          for (int done = 0; done < files.size(); done++) {
            read(files.get(done), done, files.size(), batches);
          }
        });
  }

  private void read(DataFile file, int done, int fileCount, Consumer<FilePath.Batch> batches) {
    Partition partition = Partition.of(file, schema, times);
    Schema stored = partition.storedColumns();
    TimeCells cells = new TimeCells(times, stored, column -> findDateOrder(file, stored, column));
    ReadProgress progress = new ReadProgress(file);
    long[] places = new long[BATCH_ROWS];
    try (RowSource source = format.open(progress, stored, cells)) {
      for (boolean more = true; more; ) {
        TableBuilder rows = new TableBuilder(stored, 0);
        while (more && rows.rowCount() < BATCH_ROWS) {
          int row = rows.rowCount();
          more = source.readInto(rows);
          places[row] = source.place();
        }
        if (rows.rowCount() > 0) {
          batches.accept(
              new FilePath.Batch(
                  partition.complete(rows.build()),
                  row -> file.name() + ", " + source.unit() + " " + places[row],
                  (done + (more ? progress.fraction() : 1)) / fileCount));
        }
      }
    } catch (IOException e) {
      throw DataFile.unreadable(file.name(), e);
    }
  }

  /** Reads the file again, as far as a date like 31/12/2024, which settles what 01/02/2024 is. */
  private @Nullable DateOrder findDateOrder(DataFile file, Schema stored, int column) {
    TimeCells survey = TimeCells.surveying(times, stored);
    try (RowSource source = format.open(file, stored, survey)) {
      boolean more = true;
      while (more && survey.orderOf(column) == null) {
        more = source.readInto(new TableBuilder(stored, 1));
      }
    } catch (IOException | SqlRecException _) {
      // The first reading reports it on getting there.
    }
    return survey.orderOf(column);
  }
}
