package sqlrec.udf.table;

import static java.util.Objects.requireNonNull;
import static sqlrec.api.table.DataType.VARCHAR;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import sqlrec.api.Cancellation;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.TableCall;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.api.table.TypeKind;
import sqlrec.udf.support.Refusals;

/** The functions that act on the request itself: its variables and its time. */
public final class RequestState {
  private static final Schema VARIABLES =
      Schema.of(new Field("key", VARCHAR), new Field("value", VARCHAR));

  /** How long a sleeper may overlook a deadline that comes without an interrupt. */
  private static final long NAP_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private RequestState() {}

  public static TableCall getVariables(Parameters call) {
    return new TableCall(
        new TableCall.Columns(VARIABLES),
        (context, run) -> {
          Map<String, String> variables = context.variables();
          TableBuilder table = new TableBuilder(VARIABLES, variables.size());
          variables.forEach((name, value) -> table.addRow(name, value));
          return table.build();
        });
  }

  public static TableCall setVariables(Parameters call) {
    Schema schema = call.table(0).schema();
    if (schema.size() != 2 || !isText(schema.type(0)) || !isText(schema.type(1))) {
      throw Refusals.invalid(
          "`"
              + call.table(0).name()
              + "` must have two string columns, name then value, not "
              + schema);
    }
    return new TableCall(
        call.columnsOf(0),
        (context, run) -> {
          Table input = run.table(0);
          Column names = input.column(0);
          // Checked first, so that a failed call sets nothing.
          for (int row = 0; row < input.rowCount(); row++) {
            if (names.isNull(row)) {
              throw Refusals.badValue("the variable name in row " + (row + 1) + " is NULL");
            }
          }
          for (int row = 0; row < input.rowCount(); row++) {
            context.setVariable(
                (String) requireNonNull(names.get(row)), (String) input.column(1).get(row));
          }
          return input;
        });
  }

  private static boolean isText(DataType type) {
    return type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.NULL;
  }

  public static TableCall sleep(Parameters call) {
    Operand<Integer> milliseconds = call.integer(0, 0);
    return new TableCall(
        new TableCall.Nothing(),
        (context, run) -> {
          long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(milliseconds.get(run));
          try {
            for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
              context.checkCancelled();
              TimeUnit.NANOSECONDS.sleep(Math.min(left, NAP_NANOS));
            }
          } catch (InterruptedException e) {
            throw interrupted(context, e);
          }
          return null;
        });
  }

  /** The failure of a wait that was interrupted, for the request's own reason if it has one. */
  static SqlRecException interrupted(Cancellation cancellation, InterruptedException cause) {
    Thread.currentThread().interrupt();
    cancellation.checkCancelled();
    return new SqlRecException(ErrorCode.CANCELLED, "the call was cancelled", cause);
  }
}
