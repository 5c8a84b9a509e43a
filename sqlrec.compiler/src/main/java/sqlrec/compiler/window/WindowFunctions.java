package sqlrec.compiler.window;

import java.util.Arrays;
import java.util.function.Function;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Table;
import sqlrec.api.table.Values;
import sqlrec.compiler.operator.Accumulator;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.summary.FeatureAggregate;

/** Makes window functions. */
public final class WindowFunctions {
  private WindowFunctions() {}

  /** Null if the function is not one of ranking or position. */
  public static @Nullable WindowFunction of(
      SqlKind kind, int[] arguments, DataType type, Frame frame, boolean ignoresNulls) {
    if (ignoresNulls && kind != SqlKind.FIRST_VALUE && kind != SqlKind.LAST_VALUE) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED, "IGNORE NULLS is supported on FIRST_VALUE and LAST_VALUE only");
    }
    return switch (kind) {
      case ROW_NUMBER ->
          byPlace(type, (rows, place, out) -> out.addLong(place - rows.start[place] + 1L));
      case RANK ->
          byPlace(
              type,
              (rows, place, out) -> out.addLong(rows.peerStart[place] - rows.start[place] + 1L));
      case DENSE_RANK -> denseRank(type);
      case PERCENT_RANK ->
          byPlace(
              type,
              (rows, place, out) ->
                  out.addDouble(
                      (rows.peerStart[place] - rows.start[place])
                          / Math.max(1.0, rows.end[place] - rows.start[place] - 1.0)));
      case CUME_DIST ->
          byPlace(
              type,
              (rows, place, out) ->
                  out.addDouble(
                      (rows.peerEnd[place] - rows.start[place])
                          / (double) (rows.end[place] - rows.start[place])));
      case NTILE ->
          byPlace(
              type,
              (rows, place, out) ->
                  out.addLong(
                      tile(
                          place - rows.start[place],
                          rows.end[place] - rows.start[place],
                          positive("NTILE", rows, arguments[0], place))));
      case LAG, LEAD ->
          byPlace(
              type,
              (rows, place, out) ->
                  out.add(neighbour(rows, place, arguments, kind == SqlKind.LAG ? -1 : 1, type)));
      case FIRST_VALUE, LAST_VALUE -> ignoresNulls ? null : nth(arguments, type, frame, kind);
      case NTH_VALUE -> nth(arguments, type, frame, kind);
      default -> null;
    };
  }

  /** An aggregate that slides from one frame to the next. */
  public static WindowFunction sliding(FeatureAggregate aggregate, Frame frame) {
    return new WindowFunction() {
      @Override
      Column evaluate(Partitions partitions, QueryRun run) {
        return aggregate.overFrames(
            partitions.rows, frame.starts(partitions), frame.ends(partitions), null, run);
      }
    };
  }

  /** Any other aggregate, fed each distinct frame in full. */
  public static WindowFunction aggregate(
      Function<QueryRun, Accumulator> accumulators, Frame frame) {
    return new WindowFunction() {
      @Override
      Column evaluate(Partitions partitions, QueryRun run) {
        int[] starts = frame.starts(partitions);
        int[] ends = frame.ends(partitions);
        Accumulator accumulator = accumulators.apply(run);
        int[] frameOfPlace = new int[starts.length];
        int frames = 0;
        for (int place = 0; place < starts.length; place++) {
          if (place == 0 || starts[place] != starts[place - 1] || ends[place] != ends[place - 1]) {
            Table members = partitions.rows.slice(starts[place], ends[place]);
            run.context().charge(members.rowCount());
            int[] groups = new int[members.rowCount()];
            Arrays.fill(groups, frames++);
            accumulator.add(groups, frames, members);
          }
          frameOfPlace[place] = frames - 1;
        }
        return accumulator.finish(frames).select(frameOfPlace, frameOfPlace.length);
      }
    };
  }

  private interface Cell {
    void append(Partitions partitions, int place, ColumnBuilder out);
  }

  private static WindowFunction byPlace(DataType type, Cell cell) {
    return prepared(type, _ -> cell);
  }

  private static WindowFunction prepared(DataType type, Function<Partitions, Cell> prepare) {
    return new WindowFunction() {
      @Override
      Column evaluate(Partitions partitions, QueryRun run) {
        Cell cell = prepare.apply(partitions);
        ColumnBuilder out = new ColumnBuilder(type, partitions.size());
        for (int place = 0; place < partitions.size(); place++) {
          cell.append(partitions, place, out);
        }
        return out.build();
      }
    };
  }

  private static WindowFunction denseRank(DataType type) {
    return prepared(
        type,
        _ -> {
          long[] rank = {0};
          return (rows, place, out) -> {
            rank[0] =
                place == rows.start[place] ? 1 : rank[0] + (place == rows.peerStart[place] ? 1 : 0);
            out.addLong(rank[0]);
          };
        });
  }

  /** The first {@code size % tiles} tiles hold one row more than the others. */
  private static long tile(long index, long size, long tiles) {
    long small = size / tiles;
    long inLarge = size % tiles * (small + 1);
    return 1 + (index < inLarge ? index / (small + 1) : size % tiles + (index - inLarge) / small);
  }

  private static long positive(String function, Partitions partitions, int column, int place) {
    if (partitions.rows.column(column).get(place) instanceof Number number
        && number.longValue() > 0) {
      return number.longValue();
    }
    throw new SqlRecException(ErrorCode.BAD_VALUE, function + " needs a positive number");
  }

  private static @Nullable Object neighbour(
      Partitions partitions, int place, int[] arguments, int direction, DataType type) {
    Number distance =
        arguments.length < 2
            ? Integer.valueOf(1)
            : (Number) partitions.rows.column(arguments[1]).get(place);
    if (distance == null) {
      return null;
    }
    long target =
        place
            + (long) direction
                * Math.clamp(distance.longValue(), -partitions.size(), partitions.size());
    boolean isInside = target >= partitions.start[place] && target < partitions.end[place];
    if (!isInside && arguments.length < 3) {
      return null;
    }
    // The default may have widened the result's type.
    Column source = partitions.rows.column(arguments[isInside ? 0 : 2]);
    return Values.convert(source.get(isInside ? (int) target : place), source.type(), type);
  }

  private static WindowFunction nth(int[] arguments, DataType type, Frame frame, SqlKind kind) {
    return prepared(
        type,
        partitions -> {
          int[] starts = frame.starts(partitions);
          int[] ends = frame.ends(partitions);
          return (rows, place, out) -> {
            int size = ends[place] - starts[place];
            long number =
                kind == SqlKind.FIRST_VALUE
                    ? 1
                    : kind == SqlKind.LAST_VALUE
                        ? size
                        : positive("NTH_VALUE", rows, arguments[1], place);
            out.add(
                size <= 0 || number > size
                    ? null
                    : rows.rows.column(arguments[0]).get((int) (starts[place] + number - 1)));
          };
        });
  }
}
