package sqlrec.runtime.model;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.FileAccess;
import sqlrec.api.meter.Meters;
import sqlrec.api.model.ModelDefinition;
import sqlrec.api.table.Column;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.query.Budget;
import sqlrec.compiler.query.Query;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.execution.BlockingContext;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.limits.RequestBudget;

/** The rows that a model trains on, compiled against a generation that the caller holds. */
final class TrainingData {
  private final Generation generation;
  private final Requester requester;
  private final Query query;
  private final Schema written;
  private final int[] sources;
  private final FileAccess files;

  /** Throws if the table lacks a column of the model. */
  TrainingData(
      Statement.Query rows, ModelDefinition model, Generation generation, Requester requester) {
    this.generation = generation;
    this.requester = requester;
    query =
        ((Action.Select) requester.compiler().apply(rows, generation).steps().getFirst().action())
            .query();
    Schema table = query.schema();
    Schema wanted = model.columns().size() == 0 ? table : model.columns();
    for (String label : model.options().getOrDefault(JobPlan.LABELS, "").split(",", -1)) {
      if (!label.isBlank() && wanted.indexOf(label.strip()) < 0) {
        wanted = wanted.with(new Field(label.strip(), table.type(find(table, label.strip()))));
      }
    }
    written = wanted;
    sources = written.names().stream().mapToInt(name -> find(table, name)).toArray();
    if (!(generation.extensions().connectors().get("filesystem") instanceof FileAccess found)) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED, "training needs the connector `filesystem`, to write Parquet");
    }
    files = found;
  }

  /** Streams the rows to a file, and gives their number. The check comes before each batch. */
  long writeTo(Path file, Runnable check) {
    try (RequestBudget budget =
        generation.workers().limits().memory().budgetOf(requester.variables(), 0)) {
      return write(query.start(new Context(budget)), file, check);
    }
  }

  private long write(Query.Run run, Path file, Runnable check) {
    for (CompletableFuture<?> reads = run.fetch(); reads != null; reads = run.fetch()) {
      reads.join();
    }
    LongAdder rows = new LongAdder();
    files
        .path(file.toString(), generation.workers().settings())
        .writeRows(
            written,
            Map.of("format", "parquet"),
            false,
            batches ->
                run.stream(
                    batch -> {
                      batches.accept(fitted(batch, check));
                      rows.add(batch.rowCount());
                    }));
    if (rows.sum() == 0) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          "there is nothing to train on: the table, or its WHERE, gives no rows");
    }
    return rows.sum();
  }

  private static int find(Schema table, String column) {
    int index = table.indexOf(column);
    if (index < 0) {
      throw new SqlRecException(
          ErrorCode.NOT_FOUND,
          "the training table has no column `"
              + column
              + "`"
              + Spelling.hint(column, table.names()));
    }
    return index;
  }

  private Table fitted(Table batch, Runnable check) {
    check.run();
    requester.cancellation().checkCancelled();
    Column[] columns = new Column[sources.length];
    for (int i = 0; i < columns.length; i++) {
      try {
        columns[i] = batch.column(sources[i]).convert(written.type(i));
      } catch (SqlRecException failure) {
        throw failure.within("column `" + written.name(i) + "`");
      }
    }
    return new Table(written, columns, batch.rowCount());
  }

  /** The query runs on the session's own thread. */
  private final class Context implements BlockingContext {
    private final long began = System.currentTimeMillis();
    private final Budget budget;

    Context(Budget budget) {
      this.budget = budget;
    }

    @Override
    public Budget budget() {
      return budget;
    }

    @Override
    public List<Table> cacheTables() {
      return requester.cacheTables();
    }

    @Override
    public void checkCancelled() {
      requester.cancellation().checkCancelled();
    }

    @Override
    public @Nullable String variable(String name) {
      return requester.variables().get(name);
    }

    @Override
    public Map<String, String> variables() {
      return Map.copyOf(requester.variables());
    }

    @Override
    public void setVariable(String name, @Nullable String value) {
      requester.variables().compute(name, (_, _) -> value);
    }

    @Override
    public void cancel() {
      throw new SqlRecException(ErrorCode.CANCELLED, "a function cancelled the statement");
    }

    @Override
    public Meters meters() {
      return generation.meters();
    }

    @Override
    public long statementTime() {
      return began;
    }
  }
}
