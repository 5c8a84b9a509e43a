package sqlrec.frontend.thrift;

import static sqlrec.frontend.thrift.Statuses.answer;

import java.util.function.Function;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.hive.service.rpc.thrift.TGetCatalogsReq;
import org.apache.hive.service.rpc.thrift.TGetCatalogsResp;
import org.apache.hive.service.rpc.thrift.TGetColumnsReq;
import org.apache.hive.service.rpc.thrift.TGetColumnsResp;
import org.apache.hive.service.rpc.thrift.TGetCrossReferenceReq;
import org.apache.hive.service.rpc.thrift.TGetCrossReferenceResp;
import org.apache.hive.service.rpc.thrift.TGetFunctionsReq;
import org.apache.hive.service.rpc.thrift.TGetFunctionsResp;
import org.apache.hive.service.rpc.thrift.TGetPrimaryKeysReq;
import org.apache.hive.service.rpc.thrift.TGetPrimaryKeysResp;
import org.apache.hive.service.rpc.thrift.TGetSchemasReq;
import org.apache.hive.service.rpc.thrift.TGetSchemasResp;
import org.apache.hive.service.rpc.thrift.TGetTableTypesReq;
import org.apache.hive.service.rpc.thrift.TGetTableTypesResp;
import org.apache.hive.service.rpc.thrift.TGetTablesReq;
import org.apache.hive.service.rpc.thrift.TGetTablesResp;
import org.apache.hive.service.rpc.thrift.TGetTypeInfoReq;
import org.apache.hive.service.rpc.thrift.TGetTypeInfoResp;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TOperationType;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import sqlrec.api.table.Table;

/** The calls of HiveServer2 by which a client browses the catalog. */
@SuppressWarnings("NullAway") // Thrift has checked required fields, yet marks them nullable.
abstract class CatalogCalls implements TCLIService.Iface {
  /** Runs an inquiry in a session, and gives the operation that holds its rows. */
  abstract TOperationHandle browse(
      TSessionHandle session, TOperationType type, Function<CatalogRows, Table> inquiry);

  @Override
  public TGetTypeInfoResp GetTypeInfo(TGetTypeInfoReq call) {
    return answer(
        TGetTypeInfoResp::new,
        reply ->
            reply.setOperationHandle(
                browse(
                    call.getSessionHandle(), TOperationType.GET_TYPE_INFO, CatalogRows::typeInfo)));
  }

  @Override
  public TGetCatalogsResp GetCatalogs(TGetCatalogsReq call) {
    return answer(
        TGetCatalogsResp::new,
        reply ->
            reply.setOperationHandle(
                browse(
                    call.getSessionHandle(), TOperationType.GET_CATALOGS, CatalogRows::catalogs)));
  }

  @Override
  public TGetSchemasResp GetSchemas(TGetSchemasReq call) {
    return answer(
        TGetSchemasResp::new,
        reply ->
            reply.setOperationHandle(
                browse(
                    call.getSessionHandle(),
                    TOperationType.GET_SCHEMAS,
                    rows -> rows.schemas(call.getSchemaName()))));
  }

  @Override
  public TGetTablesResp GetTables(TGetTablesReq call) {
    return answer(
        TGetTablesResp::new,
        reply ->
            reply.setOperationHandle(
                browse(
                    call.getSessionHandle(),
                    TOperationType.GET_TABLES,
                    rows ->
                        rows.tables(
                            call.getSchemaName(), call.getTableName(), call.getTableTypes()))));
  }

  @Override
  public TGetTableTypesResp GetTableTypes(TGetTableTypesReq call) {
    return answer(
        TGetTableTypesResp::new,
        reply ->
            reply.setOperationHandle(
                browse(
                    call.getSessionHandle(),
                    TOperationType.GET_TABLE_TYPES,
                    CatalogRows::tableTypes)));
  }

  @Override
  public TGetColumnsResp GetColumns(TGetColumnsReq call) {
    return answer(
        TGetColumnsResp::new,
        reply ->
            reply.setOperationHandle(
                browse(
                    call.getSessionHandle(),
                    TOperationType.GET_COLUMNS,
                    rows ->
                        rows.columns(
                            call.getSchemaName(), call.getTableName(), call.getColumnName()))));
  }

  @Override
  public TGetFunctionsResp GetFunctions(TGetFunctionsReq call) {
    return answer(
        TGetFunctionsResp::new,
        reply ->
            reply.setOperationHandle(
                browse(
                    call.getSessionHandle(),
                    TOperationType.GET_FUNCTIONS,
                    rows -> rows.functions(call.getFunctionName()))));
  }

  @Override
  public TGetPrimaryKeysResp GetPrimaryKeys(TGetPrimaryKeysReq call) {
    return answer(
        TGetPrimaryKeysResp::new,
        reply ->
            reply.setOperationHandle(
                browse(
                    call.getSessionHandle(),
                    TOperationType.UNKNOWN,
                    rows -> rows.primaryKeys(call.getSchemaName(), call.getTableName()))));
  }

  @Override
  public TGetCrossReferenceResp GetCrossReference(TGetCrossReferenceReq call) {
    return answer(
        TGetCrossReferenceResp::new,
        reply ->
            reply.setOperationHandle(
                browse(
                    call.getSessionHandle(), TOperationType.UNKNOWN, CatalogRows::crossReference)));
  }
}
