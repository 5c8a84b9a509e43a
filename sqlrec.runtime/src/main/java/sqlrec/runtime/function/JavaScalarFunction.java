package sqlrec.runtime.function;

import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.function.ScalarFunction;
import sqlrec.api.table.DataType;

/** A class whose {@code evaluate} method takes and gives cells. */
final class JavaScalarFunction implements ScalarFunction {
  private final String name;
  private final Evaluation evaluation;
  private final List<Parameter> parameters;
  private final JavaType result;

  JavaScalarFunction(String name, List<Evaluation> candidates) {
    this.name = name;
    evaluation = choose(candidates);
    if (evaluation.method().isVarArgs()) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED, evaluation + " has varargs, which a scalar function cannot have");
    }
    parameters = List.of(evaluation.method().getParameters());
    result = JavaType.of(evaluation.method().getGenericReturnType(), DataType.VARCHAR);
    written().forEach(parameter -> JavaType.of(parameter.getParameterizedType(), DataType.NULL));
  }

  @Override
  public String name() {
    return name;
  }

  /** As in Flink, equal arguments are taken to give equal results; with none, that is unlikely. */
  @Override
  public boolean isDeterministic() {
    return !written().isEmpty();
  }

  @Override
  public ScalarCall bind(List<DataType> argumentTypes) {
    List<Parameter> written = written();
    if (argumentTypes.size() != written.size()) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          evaluation
              + " takes "
              + written.size()
              + " argument(s), and got "
              + argumentTypes.size());
    }
    JavaType[] types = new JavaType[written.size()];
    Arrays.setAll(
        types, i -> JavaType.of(written.get(i).getParameterizedType(), argumentTypes.get(i)));
    Class<?>[] declared = evaluation.method().getParameterTypes();
    return new ScalarCall(
        result.sql(),
        Arrays.stream(types).map(JavaType::sql).toList(),
        false,
        (context, cells) -> {
          @Nullable Object[] arguments = new Object[declared.length];
          for (int i = 0, next = 0; i < arguments.length; i++) {
            arguments[i] =
                Evaluation.isContext(declared[i]) ? context : types[next].toJava(cells[next++]);
            if (arguments[i] == null && declared[i].isPrimitive()) {
              return null;
            }
          }
          return result.toCell(evaluation.call(arguments));
        });
  }

  /** The parameters that SQL gives arguments for. */
  private List<Parameter> written() {
    return parameters.stream()
        .filter(parameter -> !Evaluation.isContext(parameter.getType()))
        .toList();
  }

  private static Evaluation choose(List<Evaluation> candidates) {
    List<Evaluation> preferred =
        candidates.size() == 1
            ? candidates
            : candidates.stream().filter(JavaScalarFunction::takesAnything).toList();
    if (preferred.isEmpty()) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "a scalar function has no overloads; keep one of "
              + candidates
              + ", or add one that takes only String and Object");
    }
    return preferred.getFirst();
  }

  private static boolean takesAnything(Evaluation candidate) {
    return Arrays.stream(candidate.method().getParameterTypes())
        .allMatch(
            type -> type == String.class || type == Object.class || Evaluation.isContext(type));
  }
}
