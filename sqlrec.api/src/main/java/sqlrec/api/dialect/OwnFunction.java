package sqlrec.api.dialect;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.FunctionContext;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.function.ScalarFunction;
import sqlrec.api.table.DataType;

/**
 * A function that only a dialect's translations call. It must be brief, and with arguments depend
 * on nothing else.
 *
 * @param binder as {@link ScalarFunction#bind}
 */
public record OwnFunction(String name, Function<List<DataType>, ScalarCall> binder)
    implements ScalarFunction {
  /**
   * The body of a call that means just what one of our operators does. The compiler puts that in
   * the call's place, so it runs as generated code and can be pushed to a store.
   *
   * @param operator one of {@code + - * / % ||}, or empty for the first argument itself
   */
  public record Standard(String operator) implements ScalarCall.Body {
    @Override
    public @Nullable Object evaluate(FunctionContext context, @Nullable Object[] arguments) {
      throw new IllegalStateException("the compiler replaces this call");
    }
  }

  /** One with fixed types, of whose parameters the first {@code required} must be given. */
  public static OwnFunction of(
      String name,
      DataType result,
      List<DataType> parameters,
      int required,
      Function<Object[], @Nullable Object> body) {
    return new OwnFunction(
        name,
        types -> {
          if (types.size() < required || types.size() > parameters.size()) {
            throw new SqlRecException(
                ErrorCode.INVALID,
                "the number of arguments must be %s%d, not %d"
                    .formatted(
                        required < parameters.size() ? required + " to " : "",
                        parameters.size(),
                        types.size()));
          }
          return strict(result, parameters.subList(0, types.size()), body);
        });
  }

  /** A call that gives NULL for any NULL argument. */
  @SuppressWarnings("NullAway") // The body never sees a NULL.
  public static ScalarCall strict(
      DataType result, List<DataType> parameters, Function<Object[], @Nullable Object> body) {
    return new ScalarCall(result, parameters, true, (_, cells) -> body.apply(cells));
  }

  /** A call that is our CAST of its one argument, or the argument itself if it has that type. */
  public static ScalarCall cast(DataType type) {
    return new ScalarCall(type, List.of(type), true, new Standard(""));
  }

  /** A call that is our operator on arguments cast to these types. It derives its own type. */
  public static ScalarCall operator(String operator, DataType left, DataType right) {
    return new ScalarCall(left, List.of(left, right), true, new Standard(operator));
  }

  public Term on(Term... arguments) {
    return on(List.of(arguments));
  }

  public Term on(List<Term> arguments) {
    return new Term.Applied(this, arguments);
  }

  @Override
  public ScalarCall bind(List<DataType> argumentTypes) {
    return binder.apply(argumentTypes);
  }

  @Override
  public boolean isNonBlocking() {
    return true;
  }
}
