package sqlrec.udf.evaluation;

import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.DOUBLE;
import static sqlrec.api.table.DataType.VARCHAR;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.Cancellation;
import sqlrec.api.function.Arguments;
import sqlrec.api.function.TableCall;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.udf.support.Refusals;
import sqlrec.udf.table.Operand;
import sqlrec.udf.table.Parameters;

/** NDCG, precision, recall and MAP at k: as means, for each user, and for two sets of lists. */
public final class RankingMetrics {
  private static final Schema MEANS = withMetrics(new Field("users", BIGINT));
  private static final Schema OF_USER = withMetrics(new Field("hits", BIGINT));
  private static final Schema COMPARISON =
      Schema.of(
          new Field("metric", VARCHAR),
          new Field("baseline", DOUBLE),
          new Field("candidate", DOUBLE),
          new Field("difference", DOUBLE),
          new Field("standard_error", DOUBLE),
          new Field("wins", BIGINT),
          new Field("losses", BIGINT),
          new Field("ties", BIGINT));

  /** Equal values that were summed from other terms may differ by rounding. */
  private static final double TIE = 1e-12;

  private RankingMetrics() {}

  /** One table of lists and the truth, which the names of the columns and k follow. */
  private record Judge(
      Operand<Pairs.Source> lists, Operand<Pairs.Source> truth, Operand<Integer> cutoff) {
    static Judge of(Parameters call, int lists, int truth) {
      return new Judge(
          Pairs.in(call, lists, truth + 1),
          Pairs.in(call, truth, truth + 1),
          call.integer(truth + 3, 1));
    }

    Judgement judge(Arguments run, Cancellation cancellation) {
      return new Judgement(
          lists.get(run).read(run), truth.get(run).read(run), cutoff.get(run), cancellation);
    }
  }

  public static TableCall means(Parameters call) {
    Judge judge = Judge.of(call, 0, 1);
    return new TableCall(
        new TableCall.Columns(MEANS),
        (context, run) -> {
          Judgement judgement = judge.judge(run, context);
          List<@Nullable Object> row = new ArrayList<>();
          row.add((long) judgement.userCount());
          for (Metric metric : Metric.values()) {
            row.add(mean(judgement.ofAll(metric)));
          }
          return new TableBuilder(MEANS, 1).addRow(row.toArray()).build();
        });
  }

  public static TableCall byUser(Parameters call) {
    Judge judge = Judge.of(call, 0, 1);
    Schema truth = call.table(1).schema();
    Operand<Schema> schema = judge.truth().map(source -> ofUser(truth.fields().get(source.user())));
    return new TableCall(
        Operand.output(schema),
        (context, run) -> {
          Judgement judgement = judge.judge(run, context);
          int count = judgement.userCount();
          ColumnBuilder hits = new ColumnBuilder(BIGINT, count);
          for (int user = 0; user < count; user++) {
            hits.addLong(judgement.hits(user));
          }
          List<Column> columns = new ArrayList<>(List.of(judgement.userColumn(), hits.build()));
          for (Metric metric : Metric.values()) {
            columns.add(Column.ofDoubles(DOUBLE, judgement.ofAll(metric), null, count));
          }
          return new Table(schema.get(run), columns.toArray(Column[]::new), count);
        });
  }

  public static TableCall compare(Parameters call) {
    Judge ofBaseline = Judge.of(call, 0, 2);
    Judge ofCandidate = Judge.of(call, 1, 2);
    return new TableCall(
        new TableCall.Columns(COMPARISON),
        (context, run) -> {
          Judgement baseline = ofBaseline.judge(run, context);
          Judgement candidate = ofCandidate.judge(run, context);
          TableBuilder rows = new TableBuilder(COMPARISON, Metric.values().length);
          for (Metric metric : Metric.values()) {
            addComparison(metric, baseline.ofAll(metric), candidate.ofAll(metric), rows);
          }
          return rows.build();
        });
  }

  private static void addComparison(
      Metric metric, double[] baseline, double[] candidate, TableBuilder rows) {
    double[] differences = new double[baseline.length];
    Arrays.setAll(differences, user -> candidate[user] - baseline[user]);
    long wins = Arrays.stream(differences).filter(difference -> difference > TIE).count();
    long losses = Arrays.stream(differences).filter(difference -> difference < -TIE).count();
    rows.addRow(
        metric.columnName(),
        mean(baseline),
        mean(candidate),
        mean(differences),
        standardError(differences),
        wins,
        losses,
        differences.length - wins - losses);
  }

  private static @Nullable Double mean(double[] values) {
    return values.length == 0 ? null : Arrays.stream(values).sum() / values.length;
  }

  private static @Nullable Double standardError(double[] values) {
    if (values.length < 2) {
      return null;
    }
    double mean = Arrays.stream(values).sum() / values.length;
    double squares = Arrays.stream(values).map(value -> (value - mean) * (value - mean)).sum();
    return Math.sqrt(squares / (values.length - 1) / values.length);
  }

  private static Schema ofUser(Field user) {
    if (OF_USER.indexOf(user.name()) >= 0) {
      throw Refusals.invalid(
          "the result has its own column `" + user.name() + "`; give the users' another name");
    }
    return new Schema(Stream.concat(Stream.of(user), OF_USER.fields().stream()).toList());
  }

  private static Schema withMetrics(Field first) {
    return new Schema(
        Stream.concat(
                Stream.of(first),
                Stream.of(Metric.values()).map(metric -> new Field(metric.columnName(), DOUBLE)))
            .toList());
  }
}
