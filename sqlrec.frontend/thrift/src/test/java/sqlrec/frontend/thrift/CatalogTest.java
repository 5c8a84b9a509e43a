package sqlrec.frontend.thrift;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.hive.service.rpc.thrift.TGetCatalogsReq;
import org.apache.hive.service.rpc.thrift.TGetColumnsReq;
import org.apache.hive.service.rpc.thrift.TGetCrossReferenceReq;
import org.apache.hive.service.rpc.thrift.TGetDelegationTokenReq;
import org.apache.hive.service.rpc.thrift.TGetFunctionsReq;
import org.apache.hive.service.rpc.thrift.TGetPrimaryKeysReq;
import org.apache.hive.service.rpc.thrift.TGetTableTypesReq;
import org.apache.hive.service.rpc.thrift.TGetTablesReq;
import org.apache.hive.service.rpc.thrift.TGetTypeInfoReq;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import org.apache.thrift.TException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogTest extends ThriftFixture {
  @BeforeEach
  void defineTables() throws Exception {
    client.run("CREATE DATABASE IF NOT EXISTS shop");
    client.run(
        """
        CREATE TABLE IF NOT EXISTS shop.item_tags (id BIGINT, price DECIMAL(9, 2), vector ARRAY<FLOAT>,
          words ARRAY<ARRAY<STRING>>, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'filesystem')
        """);
    client.run(
        "CREATE TABLE IF NOT EXISTS shop.`item``tags` (id INT, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'filesystem')");
  }

  @Test
  void tablesAreListedByPatternAndType() throws Exception {
    TGetTablesReq request = new TGetTablesReq(client.session);
    assertThat(tables(request)).hasSize(2);

    request.setSchemaName("SH%");
    request.setTableName("item\\_tags");
    assertThat(tables(request)).singleElement().asString().startsWith("hive|shop|item_tags|TABLE|");

    request.setTableTypes(List.of("VIEW"));
    assertThat(tables(request)).isEmpty();
  }

  @Test
  void columnsComeWithTheirJdbcTypesArraysIncluded() throws Exception {
    assertThat(
            client.rows(
                client.calls.GetColumns(new TGetColumnsReq(client.session)).getOperationHandle()))
        .map(row -> String.join("|", List.of(row.split("\\|")).subList(2, 9)))
        .containsExactly(
            "item_tags|id|-5|BIGINT|19|NULL|NULL",
            "item_tags|price|3|DECIMAL(9, 2)|9|NULL|2",
            "item_tags|vector|2003|ARRAY<FLOAT>|NULL|NULL|NULL",
            "item_tags|words|2003|ARRAY<ARRAY<STRING>>|NULL|NULL|NULL",
            "item`tags|id|4|INT|10|NULL|NULL");
  }

  @Test
  void aPrimaryKeyIsFoundByTheTablesExactName() throws Exception {
    TGetPrimaryKeysReq request = new TGetPrimaryKeysReq(client.session);
    request.setSchemaName("shop");
    request.setTableName("item_tags");

    assertThat(client.rows(client.calls.GetPrimaryKeys(request).getOperationHandle()))
        .containsExactly("hive|shop|item_tags|id|1|PK_item_tags");
  }

  @Test
  void theOtherCatalogCallsAreAnswered() throws Exception {
    TCLIService.Client calls = client.calls;
    TSessionHandle session = client.session;

    assertThat(client.rows(calls.GetCatalogs(new TGetCatalogsReq(session)).getOperationHandle()))
        .containsExactly("hive");
    assertThat(
            client.rows(calls.GetTableTypes(new TGetTableTypesReq(session)).getOperationHandle()))
        .containsExactly("TABLE");
    assertThat(client.rows(calls.GetTypeInfo(new TGetTypeInfoReq(session)).getOperationHandle()))
        .anyMatch(row -> row.startsWith("ARRAY|2003|"));
    assertThat(
            client.rows(
                calls.GetFunctions(new TGetFunctionsReq(session, "slee_")).getOperationHandle()))
        .containsExactly("NULL|NULL|sleep||0|sleep");
    assertThat(
            client.rows(
                calls.GetCrossReference(new TGetCrossReferenceReq(session)).getOperationHandle()))
        .isEmpty();
    assertThat(
            calls.GetDelegationToken(new TGetDelegationTokenReq(session, "a", "b"))
                .getStatus()
                .getErrorMessage())
        .contains("no delegation tokens");
  }

  @ParameterizedTest
  @CsvSource({
    "%,items,true",
    ".*,items,true",
    "*,'',true",
    "IT_MS,items,true",
    "i%m_,items,true",
    "item,items,false",
    "tems,items,false",
    "i.ems,items,false",
    "it\\_ms,items,false",
    "a\\,a\\,true",
    "%a%a%a%a%a%a%a%a%a%a%a%b,aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa,false"
  })
  void aPatternMatchesWholeNames(String pattern, String name, boolean matches) {
    assertThat(new NamePattern(pattern).matches(name)).isEqualTo(matches);
  }

  private List<String> tables(TGetTablesReq request) throws TException {
    return client.rows(client.calls.GetTables(request).getOperationHandle());
  }
}
