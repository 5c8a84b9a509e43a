package sqlrec.frontend.thrift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.hive.service.rpc.thrift.TCancelOperationReq;
import org.apache.hive.service.rpc.thrift.TColumnDesc;
import org.apache.hive.service.rpc.thrift.TExecuteStatementReq;
import org.apache.hive.service.rpc.thrift.TFetchOrientation;
import org.apache.hive.service.rpc.thrift.TFetchResultsReq;
import org.apache.hive.service.rpc.thrift.TFetchResultsResp;
import org.apache.hive.service.rpc.thrift.TGetInfoReq;
import org.apache.hive.service.rpc.thrift.TGetInfoType;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusResp;
import org.apache.hive.service.rpc.thrift.TGetResultSetMetadataReq;
import org.apache.hive.service.rpc.thrift.TGetSchemasReq;
import org.apache.hive.service.rpc.thrift.TOpenSessionReq;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TOperationState;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;
import org.apache.hive.service.rpc.thrift.TRow;
import org.apache.thrift.TBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementsTest extends ThriftFixture {
  private static final String EVERY_TYPE =
      """
      SELECT TRUE, CAST(-1 AS TINYINT), CAST(2 AS SMALLINT), 3, 9007199254740993,
        CAST(0.1 AS FLOAT), CAST(2.5 AS DOUBLE), 'é推荐😀', 1.50, DATE '1970-01-03', ARRAY[1, 2],
        MAP['k', 'v']
      """;
  private static final String WITH_NULLS =
      EVERY_TYPE + "UNION ALL SELECT NULL" + ", NULL".repeat(11);
  private static final List<String> ROWS =
      List.of(
          "true|-1|2|3|9007199254740993|0.1|2.5|é推荐😀|1.50|2|[1,2]|{\"k\":\"v\"}",
          "NULL" + "|NULL".repeat(11));

  @Test
  void everyTypeArrivesPlainAndWithSasl() throws Exception {
    assertThat(client.run(WITH_NULLS)).isEqualTo(ROWS);
    assertThat(connect("anonymous", "anonymous").run(WITH_NULLS)).isEqualTo(ROWS);
  }

  @Test
  void typesWithNoPlainCellAreStringsWhoseCommentIsTheSqlType() throws Exception {
    List<TColumnDesc> columns =
        client.calls.GetResultSetMetadata(new TGetResultSetMetadataReq(client.start(EVERY_TYPE)))
            .getSchema()
            .getColumns();

    assertThat(columns)
        .map(
            column ->
                column
                    .getTypeDesc()
                    .getTypes()
                    .getFirst()
                    .getPrimitiveEntry()
                    .getType()
                    .name()
                    .replace("_TYPE", ""))
        .containsExactly(
            "BOOLEAN TINYINT SMALLINT INT BIGINT FLOAT DOUBLE STRING STRING STRING STRING STRING"
                .split(" "));
    assertThat(columns.get(10).getComment()).isEqualTo("ARRAY<INTEGER>");
  }

  @ParameterizedTest
  @CsvSource({"V1,V1", "V6,V6", "V10,V10", "V11,V10"})
  void theProtocolIsTheLowerOfTheTwo(String asked, String agreed) throws Exception {
    assertThat(client.open(new TOpenSessionReq(version(asked))).getServerProtocolVersion())
        .isEqualTo(version(agreed));
  }

  @Test
  void anOldClientGetsRowsInPlaceOfColumns() throws Exception {
    client.open(new TOpenSessionReq(version("V5")));

    assertThat(
            client
                .fetch(client.start(EVERY_TYPE), 10)
                .getResults()
                .getRows()
                .getFirst()
                .getColVals())
        .map(cell -> Client.field((TBase<?, ?>) cell.getFieldValue(), 1).toString())
        .containsExactly(ROWS.getFirst().split("\\|"));
    List<TRow> rows =
        client.fetch(client.start("VALUES (7, 'a'), (NULL, NULL)"), 10).getResults().getRows();
    assertThat(rows.getFirst().getColVals().getFirst().getI32Val().getValue()).isEqualTo(7);
    assertThat(rows.getFirst().getColVals().getLast().getStringVal().getValue()).isEqualTo("a");
    assertThat(rows.getLast().getColVals().getFirst().getI32Val().isSetValue()).isFalse();
    assertThat(rows.getLast().getColVals().getLast().getStringVal().isSetValue()).isFalse();
  }

  @Test
  void pagesHoldEachRowOnceAndFetchFirstStartsOver() throws Exception {
    TOperationHandle operation = client.start("VALUES 1, 2, 3, 4, 5");

    assertThat(Client.lines(client.fetch(operation, 2))).containsExactly("1", "2");
    TFetchResultsReq log = new TFetchResultsReq(operation, TFetchOrientation.FETCH_NEXT, 2);
    log.setFetchType((short) 1);
    assertThat(Client.lines(client.calls.FetchResults(log))).isEmpty();
    assertThat(client.fetch(operation, 2).isHasMoreRows()).isTrue();
    TFetchResultsResp last = client.fetch(operation, 2);
    assertThat(Client.lines(last)).containsExactly("5");
    assertThat(last.isHasMoreRows()).isFalse();
    assertThat(
            Client.lines(
                client.calls.FetchResults(
                    new TFetchResultsReq(
                        operation, TFetchOrientation.FETCH_FIRST, Long.MAX_VALUE))))
        .hasSize(5);
    assertThat(
            client.calls.FetchResults(
                    new TFetchResultsReq(operation, TFetchOrientation.FETCH_PRIOR, 1))
                .getStatus()
                .getErrorMessage())
        .contains("not FETCH_PRIOR");
  }

  @Test
  void aFailureShowsInTheStatusAndTheFetchAndTheSessionGoesOn() throws Exception {
    TOperationHandle operation = client.start("SELECT * FROM nowhere");

    TGetOperationStatusResp status = client.awaitEnd(operation);
    assertThat(operation.isHasResultSet()).isTrue();
    assertThat(status.getOperationState()).isEqualTo(TOperationState.ERROR_STATE);
    assertThat(status.getErrorMessage()).startsWith("exec error: ").contains("nowhere");
    assertThat(client.fetch(operation, 1).getStatus().getErrorMessage())
        .isEqualTo(status.getErrorMessage());
    assertThat(client.run("SELECT 1")).containsExactly("1");
  }

  @Test
  void aFunctionIsDefinedStatementByStatementWhileAToolBrowses() throws Exception {
    client.run("CREATE SQL FUNCTION twice");
    assertThat(client.awaitEnd(client.start("DEFINE INPUT TABLE numbers (n INT)")).getTaskStatus())
        .isEqualTo("defining twice");
    assertThat(
            client.rows(
                client.calls.GetSchemas(new TGetSchemasReq(client.session)).getOperationHandle()))
        .contains("default|hive");
    client.run("RETURN SELECT n * 2 AS n FROM numbers");
    client.run("CACHE TABLE mine AS SELECT 21 AS n");

    assertThat(client.run("CALL twice(mine)")).containsExactly("42");
    assertThatThrownBy(() -> connect().run("SELECT * FROM mine")).hasMessageContaining("mine");
  }

  @Test
  void openingSetsVariablesAndTheDatabase() throws Exception {
    client.run("CREATE DATABASE elsewhere");
    client.run(
        "CREATE TABLE elsewhere.there (id INT, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'filesystem')");
    TOpenSessionReq request = new TOpenSessionReq();
    request.setConfiguration(Map.of("use:database", "elsewhere", "set:hivevar:shade", "teal"));
    client.open(request);

    assertThat(client.run("SHOW TABLES")).containsExactly("there");
    assertThat(client.run("SELECT `get`('shade')")).containsExactly("teal");

    request.setConfiguration(Map.of("use:database", "no`where"));
    assertThat(client.open(request).getStatus().getErrorMessage()).contains("no`where");
    awaitActive(2, 0);
  }

  @Test
  void cancellingStopsAStatementWhetherItCompilesRunsOrWaitsItsTurn() throws Exception {
    TOperationHandle running = client.start(ENDLESS);
    TOperationHandle waiting = client.start("CACHE TABLE never AS SELECT 1 AS n");
    assertThat(client.status(running).getOperationState()).isEqualTo(TOperationState.RUNNING_STATE);
    client.calls.CancelOperation(new TCancelOperationReq(waiting));
    client.calls.CancelOperation(new TCancelOperationReq(running));
    client.calls.CancelOperation(new TCancelOperationReq(client.start(ENDLESS)));

    assertThat(client.status(running).getOperationState())
        .isEqualTo(TOperationState.CANCELED_STATE);
    assertThat(client.run("SHOW TABLES")).doesNotContain("never");
  }

  @Test
  void theClientsQueryTimeoutStopsAStatement() throws Exception {
    TExecuteStatementReq request = new TExecuteStatementReq(client.session, ENDLESS);
    request.setQueryTimeout(1);

    assertThat(
            client
                .status(client.calls.ExecuteStatement(request).getOperationHandle())
                .getOperationState())
        .isEqualTo(TOperationState.TIMEDOUT_STATE);
    assertThat(client.run("SELECT 1")).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource({
    "CLI_DBMS_NAME,Apache Hive",
    "CLI_DBMS_VER,3.1.3",
    "CLI_SERVER_NAME,SQLRec",
    "CLI_DATA_SOURCE_NAME,SQLRec",
    "CLI_CATALOG_NAME,hive",
    "CLI_DATA_SOURCE_READ_ONLY,N",
    "CLI_ODBC_KEYWORDS,''"
  })
  void theServerTellsWhatItIs(TGetInfoType question, String answer) throws Exception {
    assertThat(
            client.calls.GetInfo(new TGetInfoReq(client.session, question))
                .getInfoValue()
                .getStringValue())
        .isEqualTo(answer);
  }

  private static TProtocolVersion version(String name) {
    return TProtocolVersion.valueOf("HIVE_CLI_SERVICE_PROTOCOL_" + name);
  }
}
