package sqlrec.api.function;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A set of functions, registered as a service. Of two with one name, the higher-ranked pack's wins.
 * Any thread may call it, and it gives the same functions until its bundle stops.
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
