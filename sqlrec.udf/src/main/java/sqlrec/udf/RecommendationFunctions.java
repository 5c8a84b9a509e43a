package sqlrec.udf;

import static sqlrec.udf.table.Declaration.Conduct.CALLS_OUT;
import static sqlrec.udf.table.Declaration.Conduct.COMPUTES;
import static sqlrec.udf.table.Declaration.Conduct.RECORDS;
import static sqlrec.udf.table.Declaration.Conduct.SETS_VARIABLES;
import static sqlrec.udf.table.Declaration.Conduct.TAKES_TIME;
import static sqlrec.udf.table.Declaration.declare;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import sqlrec.api.function.FunctionPack;
import sqlrec.api.function.ScalarFunction;
import sqlrec.api.function.TableFunction;
import sqlrec.udf.evaluation.CatalogCoverage;
import sqlrec.udf.evaluation.RankingMetrics;
import sqlrec.udf.ranking.Merging;
import sqlrec.udf.ranking.RuleDiversity;
import sqlrec.udf.ranking.VectorDiversity;
import sqlrec.udf.scalar.Family;
import sqlrec.udf.scalar.RecommendationScalar;
import sqlrec.udf.table.FeatureCoverage;
import sqlrec.udf.table.RemoteApi;
import sqlrec.udf.table.RequestState;
import sqlrec.udf.table.Reshaping;

/** The functions that recommendation pipelines are made of. */
@Component
public final class RecommendationFunctions implements FunctionPack {
  private final RemoteApi remoteApi = new RemoteApi();

  @Override
  public List<ScalarFunction> scalarFunctions() {
    return Family.functions(RecommendationScalar.values());
  }

  @Override
  public List<TableFunction> tableFunctions() {
    return List.of(
        declare(COMPUTES, Reshaping::dedup, "dedup(T, seen T, col, seen_col)"),
        declare(COMPUTES, Reshaping::shuffle, "shuffle(T)"),
        declare(COMPUTES, Reshaping::truncate, "truncate_table(T, start, end)"),
        declare(COMPUTES, Reshaping::addColumn, "add_col(T, name, value)"),
        declare(COMPUTES, Reshaping::tagsToVector, "tag_to_vec(T, tag_col, out_col)"),
        declare(COMPUTES, Reshaping::jsonToTable, "json_to_table(json)"),
        declare(COMPUTES, RequestState::getVariables, "get_variables()"),
        declare(SETS_VARIABLES, RequestState::setVariables, "set_variables(T)"),
        declare(RECORDS, FeatureCoverage::bind, "feature_coverage_metrics(metric, T...)"),
        declare(TAKES_TIME, RequestState::sleep, "sleep(ms)"),
        declare(COMPUTES, Merging::weighted, "weighted_merge(key_col, weights, limit, T...)"),
        declare(COMPUTES, Merging::reciprocalRank, "rrf_merge(key_col, k, limit, T...)"),
        declare(COMPUTES, RuleDiversity::byRules, "rule_diversity(T, rules T, max_return)"),
        declare(
            COMPUTES,
            RuleDiversity::byWindow,
            "window_diversify(T, col, window_size, max_per_window, max_return)"),
        declare(
            TAKES_TIME,
            VectorDiversity::determinantal,
            "dpp_diversity(T, vec_col, score_col, theta, max_length)"),
        declare(
            TAKES_TIME,
            VectorDiversity::marginalRelevance,
            "mmr_diversity(T, vec_col, score_col, lambda, max_length)"),
        declare(
            COMPUTES,
            RankingMetrics::means,
            "ranking_metrics(lists T, truth T, user_col, item_col, k)"),
        declare(
            COMPUTES,
            RankingMetrics::byUser,
            "ranking_metrics_by_user(lists T, truth T, user_col, item_col, k)"),
        declare(
            COMPUTES,
            RankingMetrics::compare,
            "compare_rankings(baseline T, candidate T, truth T, user_col, item_col, k)"),
        declare(
            COMPUTES,
            CatalogCoverage::bind,
            "catalog_coverage(lists T, catalog T, user_col, item_col, k)"),
        declare(CALLS_OUT, remoteApi::bind, "call_sqlrec_api(url, T...)"));
  }

  /** Closes the connections of {@code call_sqlrec_api}. */
  @Deactivate
  public void close() {
    remoteApi.close();
  }
}
