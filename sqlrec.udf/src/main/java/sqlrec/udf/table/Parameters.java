package sqlrec.udf.table;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.Argument;
import sqlrec.api.function.TableCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.udf.support.Numbers;
import sqlrec.udf.support.Refusals;

/** The arguments of a call being bound, by position, with the names that errors use for them. */
public final class Parameters {
  private final List<String> names;
  private final List<Argument> arguments;

  Parameters(List<String> names, List<Argument> arguments) {
    this.names = names;
    this.arguments = arguments;
  }

  public Argument.CacheTable table(int position) {
    return (Argument.CacheTable) arguments.get(position);
  }

  /** The tables from a position to the end. */
  public List<Argument.CacheTable> tablesFrom(int position) {
    return IntStream.range(position, arguments.size()).mapToObj(this::table).toList();
  }

  /** The output of a call that gives rows of one of its tables. */
  public TableCall.Output columnsOf(int position) {
    return new TableCall.Columns(table(position).schema());
  }

  /** A string that may be left out, with NULL read as empty. */
  public Operand<String> optionalText(int position) {
    return read(position, text -> text == null ? "" : text);
  }

  /** A string that is neither NULL nor blank. */
  public Operand<String> text(int position) {
    String source =
        arguments.get(position) instanceof Argument.Variable variable
            ? " (from the variable `" + variable.name() + "`)"
            : "";
    return read(
        position,
        text -> {
          if (text == null || text.isBlank()) {
            throw Refusals.badValue(
                "`" + names.get(position) + "` is " + (text == null ? "NULL" : "empty") + source);
          }
          return text;
        });
  }

  public Operand<Integer> integer(int position, int least) {
    return text(position)
        .map(text -> Numbers.whole(names.get(position), text, least, Integer.MAX_VALUE));
  }

  /** A number that passes a test, which {@code range} puts in words. */
  public Operand<Double> real(int position, Predicate<Double> allowed, String range) {
    return text(position)
        .map(
            text -> {
              double number = Numbers.real(names.get(position), text);
              if (!allowed.test(number)) {
                throw Refusals.expected(names.get(position), range, text);
              }
              return number;
            });
  }

  /** The index of the column that an argument names. */
  public Operand<Integer> column(int position, Argument.CacheTable table) {
    return text(position).map(name -> table.schema().require(name, table.name()));
  }

  /** A table's columns and one more, which an argument names. */
  public Operand<Schema> widened(int position, Argument.CacheTable table, DataType type) {
    return text(position).map(name -> widen(table, new Field(name, type)));
  }

  /** A table's columns and one more, whose name must be new. */
  public static Schema widen(Argument.CacheTable table, Field field) {
    if (table.schema().indexOf(field.name()) >= 0) {
      throw new SqlRecException(
          ErrorCode.ALREADY_EXISTS,
          "column `" + field.name() + "` already exists in `" + table.name() + "`");
    }
    return table.schema().with(field);
  }

  private <T> Operand<T> read(int position, Function<@Nullable String, T> parser) {
    return arguments.get(position) instanceof Argument.Constant constant
        ? new Operand.Fixed<>(parser.apply(constant.value()))
        : new Operand.PerRun<>(run -> parser.apply(run.text(position)));
  }
}
