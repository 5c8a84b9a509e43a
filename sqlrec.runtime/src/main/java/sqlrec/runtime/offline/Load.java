package sqlrec.runtime.offline;

import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.connector.FilePath;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.event.EventStore;
import sqlrec.api.table.Table;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.program.Program;
import sqlrec.parser.event.EventIndex;
import sqlrec.parser.statement.JobStatement;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.DdlText;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.job.JobContext;
import sqlrec.runtime.table.TableHandle;

/** {@code LOAD DATA INFILE}, into a table's online or offline rows. */
final class Load implements Task {
  private final Program program;
  private final boolean isOffline;
  private final TableHandle table;
  private final TableDefinition definition;
  private final OfflineStorage storage;
  private final Places places;
  private final FileOptions options;
  private final FilePath source;

  Load(
      JobStatement.LoadData statement,
      Submitter submitter,
      boolean isOffline,
      Generation generation,
      OfflineStorage storage) {
    this.isOffline = isOffline;
    this.storage = storage;
    table = submitter.table(statement.table(), generation);
    definition = table.definition();
    places = Places.of(generation);
    options = FileOptions.ofLoad(statement.options(), places);
    source = places.at(statement.path());
    String all =
        "SELECT * FROM %s.%s"
            .formatted(DdlText.quoted(definition.database()), DdlText.quoted(definition.name()));
    program =
        submitter.compile(
            (Statement.Query) generation.extensions().parse(SqlText.of(all)),
            isOffline ? new JobEnvironment(generation, storage, null) : generation);
    if (!isOffline) {
      checkOnline();
    }
  }

  static String progress(String what, FilePath.Batch batch) {
    return "reading " + what + ": " + (int) (batch.fraction() * 100) + "%";
  }

  @Override
  public String type() {
    return isOffline ? "offline load" : "online load";
  }

  @Override
  public Program program() {
    return program;
  }

  @Override
  public @Nullable Table run(JobContext context) {
    if (isOffline) {
      loadOffline(context);
    } else {
      loadOnline(context);
    }
    return null;
  }

  private void checkOnline() {
    if (!options.copies()) {
      throw new SqlRecException(
          ErrorCode.INVALID, "deep_copy=false links files, which needs @@execute_mode = 'offline'");
    }
    if (!table.canWrite()) {
      throw named(new SqlRecException(ErrorCode.UNSUPPORTED, "it is read-only"));
    }
    if (options.mode() == WriteMode.OVERWRITE && !table.canLoad()) {
      throw named(
          new SqlRecException(
              ErrorCode.UNSUPPORTED,
              "only an embedded table can be overwritten online; DELETE its rows, and load with mode='append'"));
    }
  }

  private void loadOffline(JobContext context) {
    Manifest old = places.folderOf(definition).manifest().orElse(Manifest.EMPTY);
    try {
      Manifest _ = options.mode().keptOf(old);
    } catch (SqlRecException refusal) {
      throw named(refusal);
    }
    if (options.copies()) {
      storage.copy(definition, places, options.mode(), sink -> copy(context, sink));
      return;
    }
    places.requireLinkable(source);
    read(context, rows -> context.job().countRead(rows.rowCount()));
    context.job().beginCommit();
    Manifest.Source link = new Manifest.Source(source.location(), true, options.format());
    storage.change(definition, places, now -> options.mode().keptOf(now).with(link));
  }

  private void loadOnline(JobContext context) {
    if (options.mode() == WriteMode.ERROR_IF_EXISTS && hasRows()) {
      throw named(WriteMode.refusal("it has rows already"));
    }
    if (table.canLoad()) {
      table.load(options.mode() == WriteMode.OVERWRITE, sink -> copy(context, sink));
      return;
    }
    // This store cannot take rows back, so it gets none until all have been found good.
    read(context, _ -> {});
    context.job().log("all rows are good; writing them");
    try {
      copy(context, rows -> insert(rows));
    } catch (RuntimeException failure) {
      String note = context.job().status().rowsWritten() + " row(s) were written, and stay";
      context.job().log(note);
      throw SqlRecException.from(failure).noting("; " + note);
    }
  }

  private void copy(JobContext context, Consumer<Table> sink) {
    read(
        context,
        rows -> {
          context.job().countRead(rows.rowCount());
          sink.accept(rows);
          context.job().countWritten(rows.rowCount());
        });
    context.job().beginCommit();
  }

  private void read(JobContext context, Consumer<Table> sink) {
    boolean[] hasRows = {false};
    source.readRows(
        definition.schema(),
        options.format(),
        batch -> {
          context.checkCancelled();
          hasRows[0] |= batch.rows().rowCount() > 0;
          requireKeys(batch);
          requireFinite(batch);
          try {
            sink.accept(batch.rows());
          } catch (SqlRecException refusal) {
            throw refusal.code() == ErrorCode.BAD_VALUE ? placed(refusal, batch) : refusal;
          }
          context.job().report(progress(source.location(), batch));
        });
    if (!hasRows[0] && options.mode() == WriteMode.OVERWRITE && isBlankFile()) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          source.location()
              + " is empty, as a failed export leaves it; to remove all rows, load a file that has a header");
    }
  }

  /** A folder may hold empty parts, which Spark writes for empty partitions. */
  private boolean isBlankFile() {
    return !source.isFolder() && source.readText().filter(String::isBlank).isPresent();
  }

  /** An embedded table refuses these some batches later, when their place is lost. */
  private void requireFinite(FilePath.Batch batch) {
    if (isOffline || !table.canLoad() || EventStore.isAskedFor(definition.options())) {
      return;
    }
    Table rows = batch.rows();
    for (int column = 0; column < rows.schema().size(); column++) {
      TypeKind kind = rows.schema().type(column).kind();
      boolean isFloating = kind == TypeKind.FLOAT || kind == TypeKind.DOUBLE;
      for (int row = 0; isFloating && row < rows.rowCount(); row++) {
        if (rows.column(column).get(row) instanceof Number number
            && !Double.isFinite(number.doubleValue())) {
          throw new SqlRecException(
              ErrorCode.BAD_VALUE,
              "%s: column `%s`: an embedded table cannot hold %s"
                  .formatted(batch.place().apply(row), rows.schema().name(column), number));
        }
      }
    }
  }

  /** The table would refuse it too, but could not say where it stands. */
  private void requireKeys(FilePath.Batch batch) {
    int key = isOffline ? -1 : definition.keyColumn();
    for (int row = 0; key >= 0 && row < batch.rows().rowCount(); row++) {
      if (batch.rows().column(key).isNull(row)) {
        throw nullAt(batch, row, key, "it is the primary key");
      }
    }
  }

  /** A table counts rows from the start of the batch, and a user needs the file's line. */
  private SqlRecException placed(SqlRecException refusal, FilePath.Batch batch) {
    List<Integer> times =
        EventIndex.of(definition).stream()
            .filter(index -> index.ttl().millis() > 0)
            .map(index -> index.order().time())
            .toList();
    for (int row = 0; !isOffline && !times.isEmpty() && row < batch.rows().rowCount(); row++) {
      int each = row;
      if (times.stream().allMatch(time -> batch.rows().column(time).isNull(each))) {
        return nullAt(batch, row, times.getFirst(), "the TTL needs a time");
      }
    }
    return refusal.within("the rows from " + batch.place().apply(0));
  }

  private SqlRecException nullAt(FilePath.Batch batch, int row, int column, String reason) {
    return new SqlRecException(
        ErrorCode.BAD_VALUE,
        "%s: column `%s`: it is NULL, and %s"
            .formatted(batch.place().apply(row), definition.schema().name(column), reason));
  }

  private void insert(Table rows) {
    try {
      table.insert(rows).join();
    } catch (CompletionException failure) {
      throw SqlRecException.from(failure);
    }
  }

  /** A topic cannot be read here, and only ever grows. */
  private boolean hasRows() {
    try {
      if (table.canRead()) {
        table.scanWithoutLoading(
            rows -> {
              if (rows.rowCount() > 0) {
                throw new Found();
              }
            });
      }
      return false;
    } catch (Found _) {
      return true;
    }
  }

  private SqlRecException named(SqlRecException failure) {
    return failure.within("table `" + definition.displayName() + "`");
  }

  /** The only way to end a scan early. */
  private static final class Found extends RuntimeException {
    private static final long serialVersionUID = 1;

    Found() {
      super(null, null, false, false);
    }
  }
}
