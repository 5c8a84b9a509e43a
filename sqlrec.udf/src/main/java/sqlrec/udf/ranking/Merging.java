package sqlrec.udf.ranking;

import static sqlrec.api.table.DataType.DOUBLE;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import sqlrec.api.function.Argument;
import sqlrec.api.function.Arguments;
import sqlrec.api.function.TableCall;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.udf.support.Numbers;
import sqlrec.udf.support.Refusals;
import sqlrec.udf.table.KeyIndex;
import sqlrec.udf.table.Operand;
import sqlrec.udf.table.Parameters;

/** The functions that merge several recall channels into one list. */
public final class Merging {
  private static final int FIRST_TABLE = 3;
  private static final int NO_KEY = -1;

  private Merging() {}

  public static TableCall weighted(Parameters call) {
    List<Argument.CacheTable> tables = alikeTables(call);
    Argument.CacheTable first = tables.getFirst();
    Operand<Integer> key =
        call.optionalText(0)
            .map(name -> name.isEmpty() ? NO_KEY : first.schema().require(name, first.name()));
    Operand<int[]> weights = call.text(1).map(text -> parseWeights(text, tables.size()));
    Operand<Integer> limit = call.integer(2, 1);
    return new TableCall(
        call.columnsOf(FIRST_TABLE),
        (context, run) ->
            takeTurns(
                new Picks(run, tables.size()), key.get(run), weights.get(run), limit.get(run)));
  }

  private static int[] parseWeights(String text, int tableCount) {
    int[] weights =
        Arrays.stream(text.split(",", -1))
            .mapToInt(weight -> Numbers.whole("weights", weight, 1, Integer.MAX_VALUE))
            .toArray();
    if (weights.length != tableCount) {
      throw Refusals.badValue(
          "`weights` must have one weight per table: " + tableCount + ", not " + weights.length);
    }
    return weights;
  }

  private static Table takeTurns(Picks picks, int key, int[] weights, int limit) {
    KeyIndex emitted = key == NO_KEY ? null : picks.keyIndex(key, limit);
    int[] next = new int[weights.length];
    int countBeforeRound;
    do {
      countBeforeRound = picks.count;
      for (int source = 0; source < weights.length; source++) {
        Table table = picks.sources[source];
        long turnEnd = Math.min(limit, (long) picks.count + weights[source]);
        while (picks.count < turnEnd && next[source] < table.rowCount()) {
          int row = next[source]++;
          if (emitted == null || emitted.add(table.column(key), row) == picks.count) {
            picks.add(source, row);
          }
        }
      }
    } while (picks.count > countBeforeRound);
    return picks.toTable(IntStream.range(0, picks.count).toArray());
  }

  public static TableCall reciprocalRank(Parameters call) {
    List<Argument.CacheTable> tables = alikeTables(call);
    Schema schema = Parameters.widen(tables.getFirst(), new Field("rrf_score", DOUBLE));
    Operand<Integer> key = call.column(0, tables.getFirst());
    Operand<Double> k = call.real(1, number -> number >= 0, "at least 0");
    Operand<Integer> limit = call.integer(2, 1);
    return new TableCall(
        new TableCall.Columns(schema),
        (context, run) ->
            fuse(new Picks(run, tables.size()), key.get(run), k.get(run), limit.get(run), schema));
  }

  private static Table fuse(Picks picks, int key, double k, int limit, Schema schema) {
    int total = picks.rows.length;
    KeyIndex keys = picks.keyIndex(key, total);
    double[] scores = new double[total];
    boolean[][] counted = new boolean[picks.sources.length][total];
    // Going rank by rank adds each key's terms in the same order, so equal ranks tie exactly.
    for (int row = 0, read = 0; read < total; row++) {
      for (int source = 0; source < counted.length; source++) {
        if (row < picks.sources[source].rowCount()) {
          read++;
          int number = keys.add(picks.sources[source].column(key), row);
          if (number == picks.count) {
            picks.add(source, row);
          }
          if (!counted[source][number]) {
            counted[source][number] = true;
            scores[number] += 1 / (k + row + 1);
          }
        }
      }
    }
    int[] best =
        IntStream.range(0, picks.count)
            .boxed()
            .sorted((a, b) -> Double.compare(scores[b], scores[a]))
            .limit(limit)
            .mapToInt(Integer::intValue)
            .toArray();
    Column scoreColumn = Column.ofDoubles(DOUBLE, scores, null, picks.count);
    return picks.toTable(best).append(schema, scoreColumn.select(best, best.length));
  }

  private static List<Argument.CacheTable> alikeTables(Parameters call) {
    List<Argument.CacheTable> tables = call.tablesFrom(FIRST_TABLE);
    Argument.CacheTable first = tables.getFirst();
    for (Argument.CacheTable table : tables) {
      if (!types(table).equals(types(first))) {
        throw Refusals.invalid(
            "the tables must have the same column types in the same order, but `"
                + first.name()
                + "` has "
                + first.schema()
                + " and `"
                + table.name()
                + "` has "
                + table.schema());
      }
    }
    return tables;
  }

  private static List<DataType> types(Argument.CacheTable table) {
    return table.schema().fields().stream().map(Field::type).toList();
  }

  /** Rows chosen from the tables of one run. */
  private static final class Picks {
    final Table[] sources;
    final int[] origins;
    final int[] rows;
    int count;

    Picks(Arguments run, int tableCount) {
      sources = new Table[tableCount];
      int total = 0;
      for (int i = 0; i < tableCount; i++) {
        sources[i] = run.table(FIRST_TABLE + i);
        total = Math.addExact(total, sources[i].rowCount());
      }
      origins = new int[total];
      rows = new int[total];
    }

    KeyIndex keyIndex(int column, int mostKeys) {
      DataType type = sources[0].schema().type(column);
      return new KeyIndex(type, type, Math.min(mostKeys, rows.length));
    }

    void add(int source, int row) {
      origins[count] = source;
      rows[count++] = row;
    }

    /** The listed picks. A view has one source, so these are copied. */
    Table toTable(int[] order) {
      Schema schema = sources[0].schema();
      Column[] columns = new Column[schema.size()];
      for (int i = 0; i < columns.length; i++) {
        ColumnBuilder column = new ColumnBuilder(schema.type(i), order.length);
        for (int pick : order) {
          column.addFrom(sources[origins[pick]].column(i), rows[pick]);
        }
        columns[i] = column.build();
      }
      return new Table(schema, columns, order.length);
    }
  }
}
