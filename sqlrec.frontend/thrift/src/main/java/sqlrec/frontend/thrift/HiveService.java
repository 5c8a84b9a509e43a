package sqlrec.frontend.thrift;

import static java.util.Objects.requireNonNullElse;
import static sqlrec.frontend.thrift.Statuses.answer;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.hive.service.rpc.thrift.TCancelDelegationTokenReq;
import org.apache.hive.service.rpc.thrift.TCancelDelegationTokenResp;
import org.apache.hive.service.rpc.thrift.TCancelOperationReq;
import org.apache.hive.service.rpc.thrift.TCancelOperationResp;
import org.apache.hive.service.rpc.thrift.TCloseOperationReq;
import org.apache.hive.service.rpc.thrift.TCloseOperationResp;
import org.apache.hive.service.rpc.thrift.TCloseSessionReq;
import org.apache.hive.service.rpc.thrift.TCloseSessionResp;
import org.apache.hive.service.rpc.thrift.TDownloadDataReq;
import org.apache.hive.service.rpc.thrift.TDownloadDataResp;
import org.apache.hive.service.rpc.thrift.TExecuteStatementReq;
import org.apache.hive.service.rpc.thrift.TExecuteStatementResp;
import org.apache.hive.service.rpc.thrift.TFetchOrientation;
import org.apache.hive.service.rpc.thrift.TFetchResultsReq;
import org.apache.hive.service.rpc.thrift.TFetchResultsResp;
import org.apache.hive.service.rpc.thrift.TGetDelegationTokenReq;
import org.apache.hive.service.rpc.thrift.TGetDelegationTokenResp;
import org.apache.hive.service.rpc.thrift.TGetInfoReq;
import org.apache.hive.service.rpc.thrift.TGetInfoResp;
import org.apache.hive.service.rpc.thrift.TGetInfoValue;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusReq;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusResp;
import org.apache.hive.service.rpc.thrift.TGetQueryIdReq;
import org.apache.hive.service.rpc.thrift.TGetQueryIdResp;
import org.apache.hive.service.rpc.thrift.TGetResultSetMetadataReq;
import org.apache.hive.service.rpc.thrift.TGetResultSetMetadataResp;
import org.apache.hive.service.rpc.thrift.TOpenSessionReq;
import org.apache.hive.service.rpc.thrift.TOpenSessionResp;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TOperationState;
import org.apache.hive.service.rpc.thrift.TOperationType;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;
import org.apache.hive.service.rpc.thrift.TRenewDelegationTokenReq;
import org.apache.hive.service.rpc.thrift.TRenewDelegationTokenResp;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import org.apache.hive.service.rpc.thrift.TSetClientInfoReq;
import org.apache.hive.service.rpc.thrift.TSetClientInfoResp;
import org.apache.hive.service.rpc.thrift.TUploadDataReq;
import org.apache.hive.service.rpc.thrift.TUploadDataResp;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Table;
import sqlrec.codec.script.Quotes;

/** The calls of HiveServer2 on sessions and their statements, for one connection. */
@SuppressWarnings("NullAway") // Thrift has checked required fields, yet marks them nullable.
final class HiveService extends CatalogCalls {
  private static final TProtocolVersion NEWEST = TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10;
  private static final List<String> VARIABLE_PREFIXES = List.of("set:hiveconf:", "set:hivevar:");
  private static final int DEFAULT_PAGE_ROWS = 1000;
  private static final int MAX_PAGE_ROWS = 100_000;
  private static final short LOG_FETCH = 1;

  /** JDBC drivers ask for the status with no pause, and a cancellation waits behind that call. */
  private static final Duration STATUS_WAIT = Duration.ofMillis(200);

  private final Sessions sessions;
  private final CompletableFuture<Void> disconnected;

  HiveService(Sessions sessions, CompletableFuture<Void> disconnected) {
    this.sessions = sessions;
    this.disconnected = disconnected;
  }

  @Override
  public TOpenSessionResp OpenSession(TOpenSessionReq call) {
    TProtocolVersion version =
        call.getClient_protocol().getValue() < NEWEST.getValue()
            ? call.getClient_protocol()
            : NEWEST;
    Map<String, String> configuration = requireNonNullElse(call.getConfiguration(), Map.of());
    return answer(
        status -> new TOpenSessionResp(status, version),
        reply -> {
          TSessionHandle handle =
              sessions.open(
                  requireNonNullElse(call.getUsername(), ""),
                  requireNonNullElse(call.getPassword(), ""),
                  version,
                  variables(configuration));
          use(handle, configuration.getOrDefault("use:database", ""));
          // After the first database, since connecting must not wait for the gateway.
          sessions.session(handle).confirmWithGateway();
          reply.setSessionHandle(handle);
          reply.setConfiguration(
              Map.of(
                  "hive.server2.thrift.resultset.default.fetch.size",
                  String.valueOf(DEFAULT_PAGE_ROWS)));
        });
  }

  @Override
  public TCloseSessionResp CloseSession(TCloseSessionReq call) {
    return answer(TCloseSessionResp::new, _ -> sessions.closeSession(call.getSessionHandle()));
  }

  @Override
  public TGetInfoResp GetInfo(TGetInfoReq call) {
    String value =
        switch (call.getInfoType()) {
          case CLI_DBMS_NAME -> "Apache Hive";
          case CLI_DBMS_VER -> "3.1.3";
          case CLI_SERVER_NAME, CLI_DATA_SOURCE_NAME -> "SQLRec";
          case CLI_CATALOG_NAME -> CatalogRows.CATALOG;
          case CLI_DATA_SOURCE_READ_ONLY -> "N";
          default -> "";
        };
    return answer(
        status -> new TGetInfoResp(status, TGetInfoValue.stringValue(value)),
        _ -> sessions.session(call.getSessionHandle()));
  }

  @Override
  public TSetClientInfoResp SetClientInfo(TSetClientInfoReq call) {
    return answer(TSetClientInfoResp::new, _ -> sessions.session(call.getSessionHandle()));
  }

  @Override
  public TExecuteStatementResp ExecuteStatement(TExecuteStatementReq call) {
    return answer(
        TExecuteStatementResp::new,
        reply -> {
          Operation operation =
              sessions.sessionWithRoom(call.getSessionHandle()).execute(call.getStatement());
          reply.setOperationHandle(sessions.add(operation, TOperationType.EXECUTE_STATEMENT));
          if (call.getQueryTimeout() > 0) {
            operation.limitTo(call.getQueryTimeout());
          }
          if (!call.isRunAsync()) {
            await(operation);
          }
        });
  }

  @Override
  public TGetOperationStatusResp GetOperationStatus(TGetOperationStatusReq call) {
    return answer(
        TGetOperationStatusResp::new,
        reply -> {
          Operation operation = sessions.operation(call.getOperationHandle());
          Waiting.atMost(STATUS_WAIT, operation.outcome());
          TOperationState state = operation.state();
          reply.setOperationState(state);
          reply.setHasResultSet(true);
          operation
              .session()
              .unfinishedFunction()
              .ifPresent(name -> reply.setTaskStatus("defining " + name));
          if (state != TOperationState.RUNNING_STATE && state != TOperationState.FINISHED_STATE) {
            reply.setErrorMessage(Statuses.message(operation.failure()));
            reply.setSqlState(Statuses.sqlState(operation.failure()));
          }
        });
  }

  @Override
  public TGetResultSetMetadataResp GetResultSetMetadata(TGetResultSetMetadataReq call) {
    return answer(
        TGetResultSetMetadataResp::new,
        reply ->
            reply.setSchema(
                RowSets.describe(
                    await(sessions.operation(call.getOperationHandle())).result().schema())));
  }

  @Override
  public TFetchResultsResp FetchResults(TFetchResultsReq call) {
    return answer(
        TFetchResultsResp::new,
        reply -> {
          Operation operation = sessions.operation(call.getOperationHandle());
          if (call.getFetchType() == LOG_FETCH) {
            Table lines =
                operation.log().fetch(call.getOrientation() == TFetchOrientation.FETCH_FIRST);
            reply.setResults(RowSets.of(lines, 0, operation.session().version()));
            reply.setHasMoreRows(false);
            return;
          }
          boolean fromStart = call.getOrientation() == TFetchOrientation.FETCH_FIRST;
          if (!fromStart && call.getOrientation() != TFetchOrientation.FETCH_NEXT) {
            throw new SqlRecException(
                ErrorCode.UNSUPPORTED,
                "rows are fetched with FETCH_NEXT or FETCH_FIRST, not " + call.getOrientation());
          }
          int maxRows =
              call.getMaxRows() > 0
                  ? (int) Math.min(call.getMaxRows(), MAX_PAGE_ROWS)
                  : DEFAULT_PAGE_ROWS;
          reply.setResults(await(operation).fetch(fromStart, maxRows));
          reply.setHasMoreRows(operation.hasMoreRows());
        });
  }

  @Override
  public TCancelOperationResp CancelOperation(TCancelOperationReq call) {
    return answer(
        TCancelOperationResp::new, _ -> sessions.operation(call.getOperationHandle()).cancel());
  }

  @Override
  public TCloseOperationResp CloseOperation(TCloseOperationReq call) {
    return answer(
        TCloseOperationResp::new, _ -> sessions.closeOperation(call.getOperationHandle()));
  }

  @Override
  public TGetQueryIdResp GetQueryId(TGetQueryIdReq call) {
    try {
      Operation _ = sessions.operation(call.getOperationHandle());
      return new TGetQueryIdResp(Handles.text(call.getOperationHandle().getOperationId()));
    } catch (SqlRecException unknown) {
      return new TGetQueryIdResp(""); // This answer has no status.
    }
  }

  @Override
  public TGetDelegationTokenResp GetDelegationToken(TGetDelegationTokenReq call) {
    return answer(TGetDelegationTokenResp::new, _ -> refuseTokens());
  }

  @Override
  public TCancelDelegationTokenResp CancelDelegationToken(TCancelDelegationTokenReq call) {
    return answer(TCancelDelegationTokenResp::new, _ -> refuseTokens());
  }

  @Override
  public TRenewDelegationTokenResp RenewDelegationToken(TRenewDelegationTokenReq call) {
    return answer(TRenewDelegationTokenResp::new, _ -> refuseTokens());
  }

  @Override
  public TUploadDataResp UploadData(TUploadDataReq call) throws TException {
    throw new TApplicationException(
        TApplicationException.UNKNOWN_METHOD, "SQLRec has no UploadData");
  }

  @Override
  public TDownloadDataResp DownloadData(TDownloadDataReq call) throws TException {
    throw new TApplicationException(
        TApplicationException.UNKNOWN_METHOD, "SQLRec has no DownloadData");
  }

  @Override
  TOperationHandle browse(
      TSessionHandle session, TOperationType type, Function<CatalogRows, Table> inquiry) {
    return sessions.add(await(sessions.sessionWithRoom(session).browse(inquiry)), type);
  }

  /** Waits for its end. If the client goes first, it is cancelled. */
  private Operation await(Operation operation) {
    Waiting.forAny(operation.outcome(), disconnected);
    operation.cancel();
    return operation;
  }

  private void use(TSessionHandle handle, String database) {
    if (database.isEmpty()) {
      return;
    }
    try {
      Table _ = await(sessions.session(handle).execute("USE " + Quotes.name(database))).result();
    } catch (SqlRecException failure) {
      sessions.closeSession(handle);
      throw failure;
    }
  }

  private static Map<String, String> variables(Map<String, String> configuration) {
    Map<String, String> variables = new HashMap<>();
    for (String prefix : VARIABLE_PREFIXES) {
      configuration.forEach(
          (key, value) -> {
            if (key.startsWith(prefix)) {
              variables.put(key.substring(prefix.length()), value);
            }
          });
    }
    return variables;
  }

  private static void refuseTokens() {
    throw new SqlRecException(ErrorCode.UNSUPPORTED, "SQLRec has no delegation tokens");
  }
}
