package sqlrec.udf.scalar;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.function.ScalarFunction;
import sqlrec.api.table.DataType;

/**
 * An enum whose constants are scalar functions of the same names. Each is declared in one case of a
 * switch, so listing a family at start-up links none of its code.
 */
public interface Family {
  /** The constant's name. */
  String name();

  ScalarCall declare(Signature call);

  default boolean isDeterministic() {
    return true;
  }

  /** The members of some families, as the engine sees them. */
  static List<ScalarFunction> functions(Family[]... families) {
    List<ScalarFunction> functions = new ArrayList<>();
    for (Family[] family : families) {
      for (Family constant : family) {
        functions.add(new Member(constant.name().toLowerCase(Locale.ROOT), constant));
      }
    }
    return functions;
  }

  /** One function of a family. */
  record Member(String name, Family constant) implements ScalarFunction {
    @Override
    public ScalarCall bind(List<DataType> argumentTypes) {
      return constant.declare(new Signature(argumentTypes));
    }

    @Override
    public boolean isDeterministic() {
      return constant.isDeterministic();
    }

    @Override
    public boolean isNonBlocking() {
      return true;
    }
  }
}
