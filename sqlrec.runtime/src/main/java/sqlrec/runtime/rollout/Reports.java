package sqlrec.runtime.rollout;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.ApiVersion;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.Rollout;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.generation.Publication;

/** The answers to {@code SHOW ROLLOUTS} and {@code SHOW API VERSIONS}. */
public final class Reports {
  private static final Schema VERSIONS =
      Schema.of(
          new Field("version", DataType.INTEGER),
          new Field("live", DataType.BOOLEAN),
          new Field("function", DataType.VARCHAR),
          new Field("author", DataType.VARCHAR),
          new Field("created_at", DataType.TIMESTAMP),
          new Field("change", DataType.VARCHAR));

  private static final Schema ROLLOUTS =
      Schema.of(
          new Field("api", DataType.VARCHAR),
          new Field("kind", DataType.VARCHAR),
          new Field("arm", DataType.VARCHAR),
          new Field("function", DataType.VARCHAR),
          new Field("percent", DataType.DOUBLE),
          new Field("by", DataType.VARCHAR),
          new Field("requests", DataType.BIGINT),
          new Field("errors", DataType.BIGINT),
          new Field("p50_ms", DataType.DOUBLE),
          new Field("p99_ms", DataType.DOUBLE),
          new Field("empty", DataType.BIGINT),
          new Field("overlap", DataType.DOUBLE),
          new Field("overlap_on", DataType.VARCHAR),
          new Field("shed", DataType.BIGINT),
          new Field("last_error", DataType.VARCHAR));

  private Reports() {}

  /** {@code history} ends with the live one. */
  public static Table versions(List<ApiVersion> history) {
    TableBuilder rows = new TableBuilder(VERSIONS, history.size());
    for (ApiVersion version : history) {
      rows.addRow(
          version.number(),
          version.number() == history.getLast().number(),
          version.function(),
          version.author(),
          version.createdAt() == 0 ? null : version.createdAt(),
          version.change());
    }
    return rows.build();
  }

  public static Table rollouts(Generation generation) {
    TableBuilder rows = new TableBuilder(ROLLOUTS, 0);
    for (String name : generation.definitions().names(Definition.Kind.API, "")) {
      Entry.Api api =
          (Entry.Api) generation.definitions().require(Entry.key(Definition.Kind.API, name));
      Rollout rollout = api.state().rollout();
      if (rollout != null) {
        Publication working = generation.apis().find(name);
        Trial trial = working == null ? null : working.trial();
        SqlRecException problem = generation.apis().brokenRollouts().get(name);
        rows.addRow(row(api, rollout, trial, true, null));
        rows.addRow(row(api, rollout, trial, false, problem == null ? null : problem.reason()));
      }
    }
    return rows.build();
  }

  /** With no trial, the rollout is suspended and has no figures. */
  private static @Nullable Object[] row(
      Entry.Api api,
      Rollout rollout,
      @Nullable Trial trial,
      boolean isLive,
      @Nullable String problem) {
    boolean isCanary = rollout.kind() == Rollout.Kind.CANARY;
    int share = trial == null ? 0 : rollout.share();
    int liveShare = Rollout.WHOLE - (isCanary ? share : 0);
    Arm arm = trial == null ? null : isLive ? trial.live : trial.candidate;
    Overlap overlap = trial == null || isLive ? null : trial.overlap;
    return new @Nullable Object[] {
      api.name(),
      rollout.kind().toString(),
      isLive ? "live" : rollout.kind().toString(),
      isLive ? api.function() : rollout.function(),
      100.0 * (isLive ? liveShare : share) / Rollout.WHOLE,
      isCanary ? rollout.column() : null,
      arm == null ? 0 : arm.requests.sum(),
      arm == null ? 0 : arm.errors.sum(),
      arm == null ? null : arm.latencies.quantile(0.5),
      arm == null ? null : arm.latencies.quantile(0.99),
      arm == null ? 0 : arm.empty.sum(),
      arm == null ? null : arm.meanOverlap(),
      overlap == null ? null : overlap.column(),
      arm == null || isLive || isCanary ? null : arm.shed.sum(),
      arm == null ? problem : arm.lastError
    };
  }
}
