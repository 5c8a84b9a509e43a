package sqlrec.compiler.fallback;

import java.time.ZoneOffset;
import java.util.Locale;
import java.util.TimeZone;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.schema.SchemaPlus;
import org.jspecify.annotations.Nullable;
import sqlrec.api.function.FunctionContext;
import sqlrec.compiler.analysis.TypeRules;

/**
 * What Calcite's generated code can ask for. Times are UTC, whatever the JVM's zone.
 *
 * @param inputs the operands of one call, or the input tables of one operator
 */
public record CalciteContext(FunctionContext statement, Object inputs) implements DataContext {
  /** The name under which Calcite's expression executor asks for its operands. */
  static final String INPUTS = "inputRecord";

  @Override
  public @Nullable SchemaPlus getRootSchema() {
    return null;
  }

  @Override
  public JavaTypeFactory getTypeFactory() {
    return new TypeRules();
  }

  @Override
  public QueryProvider getQueryProvider() {
    return Linq4j.DEFAULT_PROVIDER;
  }

  @Override
  public @Nullable Object get(String name) {
    return switch (name) {
      case INPUTS -> inputs;
      case "timeZone" -> TimeZone.getTimeZone(ZoneOffset.UTC);
      case "locale" -> Locale.ROOT;
      case "timeFrameSet" -> org.apache.calcite.rel.type.TimeFrames.CORE;
      case "utcTimestamp", "currentTimestamp", "localTimestamp" -> statement.statementTime();
      default -> null;
    };
  }
}
