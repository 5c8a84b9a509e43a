package sqlrec.compiler.program;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.function.Argument;
import sqlrec.api.function.TableCall;
import sqlrec.api.function.TableFunction;
import sqlrec.api.table.Schema;
import sqlrec.compiler.Environment;
import sqlrec.parser.statement.CallArgument;
import sqlrec.parser.statement.Name;
import sqlrec.parser.statement.Statement;

/** One {@code CALL}. A function named by a variable is resolved when the call runs. */
public final class CallSite {
  private final Statement.Call call;
  private final List<Argument> arguments;
  private final int[] slots;
  private final int partitioned;
  private final @Nullable Schema like;
  private final @Nullable Callee fixed;
  private final @Nullable Replay replay;
  private final @Nullable Schema result;

  /**
   * Describes a call.
   *
   * @param slots for each argument the slot of its table, or -1
   * @param partitioned the argument that is cut into chunks, or -1
   */
  public CallSite(
      Statement.Call call,
      List<Argument> arguments,
      int[] slots,
      int partitioned,
      @Nullable Schema like,
      @Nullable Callee fixed) {
    this.call = call;
    this.arguments = arguments;
    this.slots = slots;
    this.partitioned = partitioned;
    this.like = like;
    this.fixed = fixed;
    List<Name> replayBy = call.replayBy();
    this.replay = replayBy == null ? null : Replay.of(arguments, replayBy);
    Schema answer = answer();
    this.result = replay == null || answer == null ? answer : replay.resultFor(answer);
  }

  public List<Argument> arguments() {
    return arguments;
  }

  public int slot(int argument) {
    return slots[argument];
  }

  public int partitioned() {
    return partitioned;
  }

  public int partitionSize() {
    return call.partitionSize();
  }

  public boolean isAsync() {
    return call.async();
  }

  /** Null unless the call has {@code REPLAY}. */
  public @Nullable Replay replay() {
    return replay;
  }

  /** Null if a variable names the function. */
  public @Nullable Callee fixed() {
    return fixed;
  }

  /** The columns of the result, or null if there is none or they show only when it runs. */
  public @Nullable Schema result() {
    return result;
  }

  /** Like {@link #result}, without the columns that a replay adds to the function's. */
  public @Nullable Schema answer() {
    return switch (fixed) {
      case Callee.Sql sql -> sql.program().result();
      case Callee.Packed packed -> packed.promised();
      case null -> like;
    };
  }

  /** What names the function, unless that is {@link #fixed}. */
  public CallArgument.Variable variable() {
    return (CallArgument.Variable) call.function();
  }

  /** The function that the variable names now. */
  public String dynamicName(UnaryOperator<@Nullable String> variables) {
    CallArgument.Variable variable = variable();
    String value = variables.apply(variable.name());
    String name = value == null || value.isEmpty() ? variable.fallback() : value;
    if (name == null) {
      throw new SqlRecException(
          ErrorCode.NOT_FOUND,
          "variable '" + variable.name() + "' should name the function to call, and is not set");
    }
    return name;
  }

  /** Finds a function and fits it to this call. Slow: keep the result. */
  public Callee resolve(String spelled, Environment environment) {
    String name = spelled.strip().toLowerCase(Locale.ROOT);
    TableFunction function = environment.tableFunction(name);
    Program program = function == null ? environment.sqlFunction(name) : null;
    try {
      if (function != null) {
        return packed(function);
      }
      if (program != null) {
        return sql(program);
      }
    } catch (RuntimeException refusal) {
      throw SqlRecException.from(refusal).within(name);
    }
    throw new SqlRecException(
        ErrorCode.NOT_FOUND,
        "no function `"
            + name
            + "`"
            + Spelling.hint(
                name,
                Stream.concat(
                        environment.tableFunctions().keySet().stream(),
                        environment.sqlFunctionNames().stream())
                    .toList()));
  }

  private Callee packed(TableFunction function) {
    TableCall bound = function.bind(arguments);
    return new Callee.Packed(
        function,
        bound,
        switch (bound.output()) {
          case TableCall.Nothing _ -> null;
          case TableCall.Discovered _ -> like;
          case TableCall.Columns(Schema own) -> {
            if (like != null) {
              Reshape.toLike(own, like, false);
            }
            yield like == null ? own : like;
          }
        });
  }

  private Callee sql(Program program) {
    if (arguments.size() != program.inputs().size()) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "it takes "
              + program.inputs().size()
              + " table(s) "
              + program.inputs().stream().map(ApiRequest.Input::name).toList()
              + ", and got "
              + arguments.size()
              + " argument(s)");
    }
    List<Reshape> inputs = new ArrayList<>();
    for (Argument argument : arguments) {
      if (!(argument instanceof Argument.CacheTable table)) {
        throw new SqlRecException(
            ErrorCode.INVALID,
            "argument "
                + (inputs.size() + 1)
                + " is a string, and a SQL function takes only cache tables");
      }
      inputs.add(Reshape.toInput(table, program.inputs().get(inputs.size())));
    }
    Schema result = program.result();
    boolean reshapes =
        call.function() instanceof CallArgument.Variable && like != null && result != null;
    return new Callee.Sql(
        program,
        inputs,
        reshapes ? Reshape.toLike(requireNonNull(result), requireNonNull(like), true) : null);
  }
}
