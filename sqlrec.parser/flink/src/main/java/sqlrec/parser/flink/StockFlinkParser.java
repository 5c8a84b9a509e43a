package sqlrec.parser.flink;

import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import sqlrec.parser.ddl.FlinkParser;
import sqlrec.parser.ddl.FlinkText;
import sqlrec.parser.statement.Statement;

/**
 * Flink's unchanged parser, loaded by the first statement that needs it. Works on any class path.
 */
@Component
public final class StockFlinkParser implements FlinkParser {
  private @Nullable FlinkParser isolated;

  @Override
  public Statement parse(FlinkText text) {
    return isolated().parse(text);
  }

  private synchronized FlinkParser isolated() {
    if (isolated == null) {
      try {
        isolated =
            new IsolatingLoader()
                .loadClass(IsolatingLoader.ISOLATED_PACKAGE + "FlinkGrammar")
                .asSubclass(FlinkParser.class)
                .getConstructor()
                .newInstance();
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("the bundle of Flink's parser is incomplete", e);
      }
    }
    return isolated;
  }
}
