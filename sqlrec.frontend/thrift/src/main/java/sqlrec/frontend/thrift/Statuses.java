package sqlrec.frontend.thrift;

import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hive.service.rpc.thrift.TStatus;
import org.apache.hive.service.rpc.thrift.TStatusCode;
import sqlrec.api.SqlRecException;

/** How a call's outcome is told to the client. */
final class Statuses {
  private Statuses() {}

  static TStatus success() {
    return new TStatus(TStatusCode.SUCCESS_STATUS);
  }

  /** Gives the call's answer, or a blank one that holds its failure. */
  static <R> R answer(Function<TStatus, R> blank, Consumer<R> call) {
    try {
      R answer = blank.apply(success());
      call.accept(answer);
      return answer;
    } catch (SqlRecException failure) {
      TStatus status = new TStatus(TStatusCode.ERROR_STATUS);
      status.setErrorMessage(message(failure));
      status.setSqlState(sqlState(failure));
      return blank.apply(status);
    }
  }

  static String message(SqlRecException failure) {
    return "exec error: " + failure.getMessage();
  }

  static String sqlState(SqlRecException failure) {
    return switch (failure.code()) {
      case SYNTAX, INVALID, NOT_FOUND, ALREADY_EXISTS -> "42000";
      case UNAUTHENTICATED -> "28000";
      case FORBIDDEN -> "42501";
      case BAD_VALUE -> "22000";
      case UNSUPPORTED -> "0A000";
      case TIMEOUT -> "HYT00";
      case CANCELLED -> "HY008";
      case LIMIT -> "54000";
      default -> "HY000";
    };
  }
}
