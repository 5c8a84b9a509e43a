package sqlrec.compiler.analysis;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlWith;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.dialect.Translator;
import sqlrec.api.function.ScalarFunction;
import sqlrec.compiler.Environment;
import sqlrec.compiler.analysis.feature.FeatureNodes;
import sqlrec.compiler.analysis.feature.FeatureSyntaxTree;

/** Validates a query and turns it into relational algebra. Errors point into the user's text. */
public final class Analyzer {
  private final Environment environment;
  private final String database;
  private final Collection<Source> cacheTables;

  public Analyzer(Environment environment, String database, Collection<Source> cacheTables) {
    this.environment = environment;
    this.database = database;
    this.cacheTables = cacheTables;
  }

  public RelRoot analyze(SqlNode written, SqlText source) {
    return analyze(written, source, false);
  }

  /** Makes every window a feature window, and refuses one that a request cannot compute. */
  public RelRoot analyzeForRequests(SqlNode written, SqlText source) {
    return analyze(written, source, true);
  }

  private RelRoot analyze(SqlNode written, SqlText source, boolean servesRequests) {
    SqlKind outermost = outermost(written);
    WrittenAsc ascending = new WrittenAsc(written, source);
    Translator dialect = environment.translator(source.dialect());
    Map<String, ScalarFunction> ofDialect = new HashMap<>();
    SqlNode query =
        FeatureSyntaxTree.prepare(
            dialect == null ? written : Translation.of(written, source, dialect, ofDialect),
            source,
            servesRequests);
    TypeRules types = new TypeRules();
    NameResolver names = NameResolver.of(query, environment, database, cacheTables, types);
    Validator validator =
        new Validator(new OperatorTable(environment, database, ofDialect), names, types, dialect);
    try {
      SqlNode validated = validator.validate(query);
      Converter converter = new Converter(validator, names, newCluster(types), ascending);
      RelRoot root = converter.convertQuery(validated, false, true);
      TextAsTime times = new TextAsTime(root.rel.getCluster().getRexBuilder(), dialect == null);
      RelNode rel =
          new FeatureNodes(
                  table -> times.guard(converter.convertQuery(table, false, false).project()),
                  source)
              .extract(times.guard(root.rel));
      new RandomCalls().check(rel);
      return root.withRel(Collating.of(dialect, GroupKey.reveal(rel))).withKind(outermost);
    } catch (PackFunction.Misplaced e) {
      throw SqlRecException.from(e).at(source.at(e.place.getLineNum(), e.place.getColumnNum()));
    } catch (CalciteContextException e) {
      throw new Rewording(environment, database, cacheTables, validator)
          .of(String.valueOf(requireNonNull(e.getCause()).getMessage()))
          .at(e.getPosLine() > 0 ? source.at(e.getPosLine(), e.getPosColumn()) : source.start());
    }
  }

  /** WITH, ORDER BY and LIMIT belong to the query that they stand beside. */
  private static SqlKind outermost(SqlNode query) {
    return switch (query) {
      case SqlOrderBy ordered -> outermost(ordered.query);
      case SqlWith with -> outermost(with.body);
      default -> query.getKind();
    };
  }

  public static RelOptCluster newCluster(RelDataTypeFactory types) {
    VolcanoPlanner planner = new VolcanoPlanner();
    planner.addRelTraitDef(ConventionTraitDef.INSTANCE);
    RelOptCluster cluster = RelOptCluster.create(planner, new CountKeepingBuilder(types));
    // The default handlers are compiled on first use, which would add a second to start-up.
    cluster.setMetadataQuerySupplier(
        () ->
            new RelMetadataQuery(
                new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE)));
    return cluster;
  }

  /** Calcite makes COUNT(x) a COUNT(*) if it believes that x is never NULL, and it can be wrong. */
  private static final class CountKeepingBuilder extends RexBuilder {
    CountKeepingBuilder(RelDataTypeFactory types) {
      super(types);
    }

    @Override
    public RexNode addAggCall(
        AggregateCall call,
        int groupCount,
        List<AggregateCall> calls,
        Map<AggregateCall, RexNode> known,
        IntPredicate isNullable) {
      return super.addAggCall(call, groupCount, calls, known, _ -> true);
    }
  }
}
