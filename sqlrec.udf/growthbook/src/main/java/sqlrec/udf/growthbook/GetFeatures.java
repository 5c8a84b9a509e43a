package sqlrec.udf.growthbook;

import static sqlrec.api.table.DataType.VARCHAR;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.Argument;
import sqlrec.api.function.Arguments;
import sqlrec.api.function.DryRunSafe;
import sqlrec.api.function.FunctionContext;
import sqlrec.api.function.TableCall;
import sqlrec.api.function.TableFunction;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;

/** Sets a variable, and gives a row, for each feature that an experiment decides for one user. */
final class GetFeatures implements TableFunction, DryRunSafe {
  private static final int CLIENT_KEY = 1;
  private static final int USER = 2;
  private static final List<String> PARAMETERS =
      List.of("api_host", "client_key", "user", "feature_key");
  private static final Schema OUTPUT =
      Schema.of(
          new Field("experiment_id", VARCHAR),
          new Field("variation_id", VARCHAR),
          new Field("user_id", VARCHAR));

  private final FeatureClients clients;

  GetFeatures(FeatureClients clients) {
    this.clients = clients;
  }

  @Override
  public String name() {
    return "get_growthbook_features";
  }

  @Override
  public boolean setsVariables() {
    return true;
  }

  @Override
  public boolean isSecret(int position) {
    return position == CLIENT_KEY;
  }

  @Override
  public TableCall bind(List<Argument> arguments) {
    int count = arguments.size();
    if (count < PARAMETERS.size()
        || IntStream.range(0, count)
            .anyMatch(i -> (arguments.get(i) instanceof Argument.CacheTable) != (i == USER))) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "the arguments must be (api_host, client_key, user, feature_key...), where `user` is a cache table and the others are strings");
    }
    for (int i = 0; i < count; i++) {
      if (arguments.get(i) instanceof Argument.Constant constant) {
        required(i, constant.value());
      }
    }
    return new TableCall(
        new TableCall.Columns(OUTPUT), (context, run) -> assign(context, run, count));
  }

  private Table assign(FunctionContext context, Arguments run, int count) {
    Table user = run.table(USER);
    if (user.rowCount() != 1) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE, "`user` must have exactly one row, not " + user.rowCount());
    }
    List<String> keys = new ArrayList<>();
    for (int i = USER + 1; i < count; i++) {
      keys.add(required(i, run.text(i)));
    }
    Features features =
        clients.of(required(0, run.text(0)), required(CLIENT_KEY, run.text(CLIENT_KEY))).features();
    TableBuilder rows = new TableBuilder(OUTPUT, keys.size());
    for (Assignment assignment : features.assign(user, keys)) {
      context.setVariable(assignment.feature(), assignment.value());
      rows.addRow(
          assignment.experiment(), Integer.toString(assignment.variation()), assignment.userId());
    }
    return rows.build();
  }

  private static String required(int position, @Nullable String text) {
    if (text == null || text.isBlank()) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          "`" + PARAMETERS.get(Math.min(position, USER + 1)) + "` is NULL or empty");
    }
    return text;
  }
}
