package sqlrec.udf.table;

import static sqlrec.api.table.DataType.FLOAT;
import static sqlrec.api.table.DataType.VARCHAR;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import sqlrec.api.Cancellation;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.TableCall;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.FloatVector;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.udf.json.InferredTable;
import sqlrec.udf.support.LastResult;
import sqlrec.udf.support.Refusals;

/** The functions that drop or shuffle rows, add a column, or make a table of JSON text. */
public final class Reshaping {
  /** Vectors grow with the square of the input when most tags are distinct. This is 256 MiB. */
  private static final long MOST_VECTOR_COMPONENTS = 1 << 26;

  private Reshaping() {}

  public static TableCall dedup(Parameters call) {
    Operand<Integer> column = call.column(2, call.table(0));
    Operand<Integer> seenColumn = call.column(3, call.table(1));
    return new TableCall(
        call.columnsOf(0),
        (context, run) -> {
          Table input = run.table(0);
          return without(
              input, input.column(column.get(run)), run.table(1).column(seenColumn.get(run)));
        });
  }

  private static Table without(Table input, Column keys, Column seenKeys) {
    if (SeenIntegers.suits(keys) && SeenIntegers.suits(seenKeys)) {
      return new SeenIntegers(seenKeys).dropFrom(input, keys);
    }
    KeyIndex seen = new KeyIndex(keys.type(), seenKeys.type(), seenKeys.size());
    for (int row = 0; row < seenKeys.size(); row++) {
      seen.add(seenKeys, row);
    }
    int[] kept = new int[input.rowCount()];
    int count = 0;
    for (int row = 0; row < kept.length; row++) {
      if (!seen.contains(keys, row)) {
        kept[count++] = row;
      }
    }
    return count == kept.length ? input : input.select(kept, count);
  }

  public static TableCall shuffle(Parameters call) {
    return new TableCall(
        call.columnsOf(0),
        (context, run) -> {
          Table input = run.table(0);
          ThreadLocalRandom random = ThreadLocalRandom.current();
          int[] rows = new int[input.rowCount()];
          for (int row = 0; row < rows.length; row++) {
            int place = random.nextInt(row + 1);
            rows[row] = rows[place];
            rows[place] = row;
          }
          return input.select(rows, rows.length);
        });
  }

  private record Range(int start, int end) {
    Range {
      if (start > end) {
        throw Refusals.badValue("`start` (" + start + ") is after `end` (" + end + ")");
      }
    }
  }

  public static TableCall truncate(Parameters call) {
    Operand<Range> range = call.integer(1, 0).combine(call.integer(2, 0), Range::new);
    return new TableCall(
        call.columnsOf(0),
        (context, run) -> {
          Range kept = range.get(run);
          return run.table(0).slice(kept.start(), kept.end());
        });
  }

  public static TableCall addColumn(Parameters call) {
    Operand<Schema> schema = call.widened(1, call.table(0), VARCHAR);
    return new TableCall(
        Operand.output(schema),
        (context, run) -> {
          Table input = run.table(0);
          return input.append(
              schema.get(run), Column.repeat(VARCHAR, run.text(2), input.rowCount()));
        });
  }

  public static TableCall tagsToVector(Parameters call) {
    DataType vectorType = DataType.array(FLOAT);
    Operand<Integer> column = call.column(1, call.table(0));
    Operand<Schema> schema = call.widened(2, call.table(0), vectorType);
    return new TableCall(
        Operand.output(schema),
        (context, run) -> {
          Table input = run.table(0);
          @Nullable Object[] vectors = multiHot(input.column(column.get(run)), context);
          return input.append(
              schema.get(run), Column.ofObjects(vectorType, vectors, vectors.length));
        });
  }

  private static @Nullable Object[] multiHot(Column column, Cancellation cancellation) {
    Tags tags = new Tags(column);
    int[][] rows = new int[column.size()][];
    Arrays.setAll(rows, tags::of);
    if ((long) rows.length * tags.count() > MOST_VECTOR_COMPONENTS) {
      throw new SqlRecException(
          ErrorCode.LIMIT,
          rows.length
              + " rows of "
              + tags.count()
              + " distinct tags need more than "
              + MOST_VECTOR_COMPONENTS
              + " vector components");
    }
    @Nullable Object[] vectors = new Object[rows.length];
    for (int row = 0; row < rows.length; row++) {
      cancellation.checkCancelled();
      float[] vector = new float[tags.count()];
      for (int tag : rows[row]) {
        vector[tag] = 1;
      }
      vectors[row] = new FloatVector(vector);
    }
    return vectors;
  }

  public static TableCall jsonToTable(Parameters call) {
    LastResult<String, Table> parsed = new LastResult<>(InferredTable::ofDocument);
    Operand<Table> table = call.text(0).map(parsed::of);
    return new TableCall(
        Operand.output(table.map(Table::schema)), (context, run) -> table.get(run));
  }
}
