package sqlrec.api.function;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A set of functions, registered as a service. Of two with one name, the higher-ranked pack's wins.
 */
@ConsumerType
public interface FunctionPack {
  default List<ScalarFunction> scalarFunctions() {
    return List.of();
  }

  default List<TableFunction> tableFunctions() {
    return List.of();
  }
}
