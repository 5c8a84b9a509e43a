package sqlrec.frontend.thrift;

import java.net.URI;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.hive.service.rpc.thrift.TCloseOperationReq;
import org.apache.hive.service.rpc.thrift.TColumn;
import org.apache.hive.service.rpc.thrift.TExecuteStatementReq;
import org.apache.hive.service.rpc.thrift.TExecuteStatementResp;
import org.apache.hive.service.rpc.thrift.TFetchOrientation;
import org.apache.hive.service.rpc.thrift.TFetchResultsReq;
import org.apache.hive.service.rpc.thrift.TFetchResultsResp;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusReq;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusResp;
import org.apache.hive.service.rpc.thrift.TOpenSessionReq;
import org.apache.hive.service.rpc.thrift.TOpenSessionResp;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TOperationState;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import org.apache.hive.service.rpc.thrift.TStatus;
import org.apache.hive.service.rpc.thrift.TStatusCode;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;

/** Libthrift's own client, with one session. */
final class Client implements AutoCloseable {
  final TCLIService.Client calls;
  private final TTransport transport;
  TSessionHandle session;

  /** Connects with SASL if there is a user. */
  Client(URI server, String user, String password) throws Exception {
    TSocket socket = new TSocket(server.getHost(), server.getPort());
    transport =
        user == null
            ? socket
            : new TSaslClientTransport(
                "PLAIN",
                null,
                "hive",
                server.getHost(),
                Map.of(),
                callbacks -> {
                  for (var callback : callbacks) {
                    if (callback instanceof NameCallback name) {
                      name.setName(user);
                    } else if (callback instanceof PasswordCallback secret) {
                      secret.setPassword(password.toCharArray());
                    }
                  }
                },
                socket);
    transport.open();
    calls = new TCLIService.Client(new TBinaryProtocol(transport));
  }

  TOpenSessionResp open(TOpenSessionReq request) throws TException {
    TOpenSessionResp reply = calls.OpenSession(request);
    session = reply.getSessionHandle();
    return reply;
  }

  TOperationHandle start(String statement) throws TException {
    TExecuteStatementReq request = new TExecuteStatementReq(session, statement);
    request.setRunAsync(true);
    TExecuteStatementResp reply = calls.ExecuteStatement(request);
    check(reply.getStatus());
    return reply.getOperationHandle();
  }

  TGetOperationStatusResp status(TOperationHandle operation) throws TException {
    return calls.GetOperationStatus(new TGetOperationStatusReq(operation));
  }

  TGetOperationStatusResp awaitEnd(TOperationHandle operation) throws TException {
    TGetOperationStatusResp status = status(operation);
    while (status.getOperationState() == TOperationState.RUNNING_STATE) {
      status = status(operation);
    }
    return status;
  }

  TFetchResultsResp fetch(TOperationHandle operation, int maxRows) throws TException {
    return calls.FetchResults(
        new TFetchResultsReq(operation, TFetchOrientation.FETCH_NEXT, maxRows));
  }

  List<String> run(String statement) throws TException {
    return rows(start(statement));
  }

  /** All rows, each with its cells between bars. It closes the operation. */
  List<String> rows(TOperationHandle operation) throws TException {
    List<String> all = new ArrayList<>();
    for (List<String> page = lines(fetch(operation, 7));
        !page.isEmpty();
        page = lines(fetch(operation, 7))) {
      all.addAll(page);
    }
    check(calls.CloseOperation(new TCloseOperationReq(operation)).getStatus());
    return all;
  }

  static List<String> lines(TFetchResultsResp page) {
    check(page.getStatus());
    List<String> lines = new ArrayList<>();
    for (TColumn column : page.getResults().getColumns()) {
      TBase<?, ?> cells = (TBase<?, ?>) column.getFieldValue();
      List<?> values = (List<?>) field(cells, 1);
      BitSet nulls = BitSet.valueOf((byte[]) field(cells, 2));
      for (int row = 0; row < values.size(); row++) {
        String cell = nulls.get(row) ? "NULL" : values.get(row).toString();
        if (row == lines.size()) {
          lines.add(cell);
        } else {
          lines.set(row, lines.get(row) + "|" + cell);
        }
      }
    }
    return lines;
  }

  static void check(TStatus status) {
    if (status.getStatusCode() != TStatusCode.SUCCESS_STATUS) {
      throw new IllegalStateException(status.getErrorMessage());
    }
  }

  @Override
  public void close() {
    transport.close();
  }

  static <F extends TFieldIdEnum> Object field(TBase<?, F> struct, int id) {
    return struct.getFieldValue(struct.fieldForId(id));
  }
}
