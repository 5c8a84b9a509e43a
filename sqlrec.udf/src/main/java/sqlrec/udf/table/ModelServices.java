package sqlrec.udf.table;

import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.TableCall;
import sqlrec.api.table.Table;

/** Scoring by a model service. This server deploys none, so every service is unknown to it. */
public final class ModelServices {
  private ModelServices() {}

  public static TableCall bind(Parameters call) {
    Operand<Table> scored =
        call.text(0)
            .map(
                service -> {
                  throw new SqlRecException(
                      ErrorCode.NOT_FOUND, "unknown service `" + service + "`");
                });
    return new TableCall(new TableCall.Discovered(), (context, run) -> scored.get(run));
  }
}
