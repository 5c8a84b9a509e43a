package sqlrec.parser.statement;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.TableLayout;
import sqlrec.api.dialect.ParsedStatement;
import sqlrec.api.table.Schema;

/** One statement. The {@code source} of a nested one is its own part of the text. */
public sealed interface Statement extends ParsedStatement {
  /** Can stand in a function's body or a branch of {@code IF}, and compiles to a step. */
  sealed interface Executable extends Statement {}

  /** Changes the catalog. */
  sealed interface Defining extends Statement {}

  /** Tells about the catalog or the session. */
  sealed interface Inquiring extends Statement {}

  /** Changes or tells about the installed bundles. */
  sealed interface OnBundles extends Statement {}

  /** Changes models, checkpoints or services, and may wait for a job. */
  sealed interface OnModels extends Statement {}

  /** Loads or exports rows, or concerns offline storage or jobs. */
  sealed interface OnJobs extends Statement permits JobStatement {}

  /** {@code SELECT}, {@code VALUES}, {@code WITH} or a set operation. */
  record Query(SqlText source, SyntaxTree tree) implements Executable {}

  /** {@code INSERT}, {@code UPDATE} or {@code DELETE}. */
  record Write(SqlText source, SyntaxTree tree) implements Executable {}

  /**
   * The function is {@link CallArgument.Named} or {@link CallArgument.Variable}.
   *
   * @param replayBy null without {@code REPLAY}, and empty if that has no {@code BY}
   */
  record Call(
      SqlText source,
      CallArgument function,
      List<CallArgument> arguments,
      @Nullable Name likeTable,
      @Nullable Name likeFunction,
      @Nullable Name partitionBy,
      int partitionSize,
      boolean async,
      @Nullable List<Name> replayBy)
      implements Executable {}

  /** The value is a {@link Query} or a {@link Call}. */
  record CacheTable(SqlText source, Name table, Executable value) implements Executable {}

  /** {@code IF [TIMEIN]}. */
  record If(
      SqlText source,
      boolean timed,
      Query condition,
      Executable then,
      @Nullable Executable otherwise)
      implements Executable {}

  /** {@code ASSERT}. */
  record Assert(SqlText source, Query query) implements Executable {}

  /** {@code SET}; a null value removes the variable. */
  record SetVariable(SqlText source, String name, @Nullable String value) implements Executable {}

  /** Has a table, or a value that is a {@link Query} or a {@link Call}, or neither. */
  record Return(SqlText source, @Nullable Name table, @Nullable Executable value)
      implements Executable {}

  /** {@code CREATE [OR REPLACE] SQL FUNCTION}, which begins a definition. */
  record CreateSqlFunction(SqlText source, Name name, boolean orReplace) implements Statement {}

  /** Has columns or {@code like}. */
  record DefineInput(SqlText source, Name name, @Nullable Schema columns, @Nullable TableName like)
      implements Statement {}

  /** {@code DROP SQL FUNCTION}. */
  record DropSqlFunction(SqlText source, Name name, boolean ifExists) implements Defining {}

  /** {@code CREATE [OR REPLACE] API}. */
  record CreateApi(SqlText source, Name name, Name function, boolean orReplace)
      implements Defining {}

  /** {@code DROP API}. */
  record DropApi(SqlText source, Name name, boolean ifExists) implements Defining {}

  /** {@code ALTER API}. */
  record AlterApi(SqlText source, Name api, ApiChange change) implements Statement {}

  /** {@code SHOW API VERSIONS}. */
  record ShowApiVersions(SqlText source, Name api) implements Statement {}

  /** {@code SHOW ROLLOUTS}. */
  record ShowRollouts(SqlText source) implements Statement {}

  /** The columns are the physical ones, and the options keep their order. */
  record CreateTable(
      SqlText source,
      TableName name,
      Schema columns,
      List<Name> primaryKey,
      Map<String, String> options,
      TableLayout layout,
      boolean ifNotExists)
      implements Defining {}

  /** {@code DROP TABLE}. */
  record DropTable(SqlText source, TableName name, boolean ifExists) implements Defining {}

  /** {@code CREATE DATABASE}. */
  record CreateDatabase(SqlText source, Name name, String comment, boolean ifNotExists)
      implements Defining {}

  /** {@code DROP DATABASE}. */
  record DropDatabase(SqlText source, Name name, boolean ifExists, boolean cascade)
      implements Defining {}

  /** {@code CREATE FUNCTION}, of a Java class. */
  record CreateFunction(SqlText source, TableName name, String className, boolean ifNotExists)
      implements Defining {}

  /** {@code DROP FUNCTION}. */
  record DropFunction(SqlText source, TableName name, boolean ifExists) implements Defining {}

  /** {@code CREATE MODEL}. */
  record CreateModel(
      SqlText source, Name name, Schema columns, Map<String, String> options, boolean ifNotExists)
      implements OnModels {}

  /** {@code ALTER MODEL ... ADD CHECKPOINT}, of files that are in the model's folder already. */
  record AddCheckpoint(SqlText source, Name model, Name checkpoint, Map<String, String> options)
      implements OnModels {}

  /** {@code DROP MODEL}. */
  record DropModel(SqlText source, Name name, boolean ifExists) implements OnModels {}

  /** {@code TRAIN MODEL}; the query has all columns of the table. */
  record TrainModel(
      SqlText source,
      Name model,
      Name checkpoint,
      Query rows,
      @Nullable Name base,
      Map<String, String> options)
      implements OnModels {}

  /** {@code EXPORT MODEL}. */
  record ExportModel(
      SqlText source,
      Name model,
      Name checkpoint,
      @Nullable Query rows,
      Map<String, String> options)
      implements OnModels {}

  /** {@code IMPORT MODEL}; the file is on the server. */
  record ImportModel(
      SqlText source, Name model, Name checkpoint, String file, Map<String, String> options)
      implements OnModels {}

  /** {@code ALTER MODEL ... DROP CHECKPOINT}. */
  record DropCheckpoint(SqlText source, Name model, Name checkpoint, boolean ifExists)
      implements OnModels {}

  /** {@code CREATE SERVICE}. */
  record CreateService(
      SqlText source,
      Name name,
      Name model,
      @Nullable Name checkpoint,
      Map<String, String> options,
      boolean ifNotExists)
      implements OnModels {}

  /** {@code DROP SERVICE}. */
  record DropService(SqlText source, Name name, boolean ifExists) implements OnModels {}

  /** {@code SHOW CHECKPOINTS}. */
  record ShowCheckpoints(SqlText source, Name model) implements Inquiring {}

  /** {@code DESCRIBE [FORMATTED] MODEL}. */
  record DescribeModel(SqlText source, Name name, @Nullable Name checkpoint, boolean formatted)
      implements Inquiring {}

  /** {@code DESCRIBE [FORMATTED] SERVICE}. */
  record DescribeService(SqlText source, Name name, boolean formatted) implements Inquiring {}

  /** {@code INSTALL BUNDLE}; the path is on the server. */
  record InstallBundle(SqlText source, String path) implements OnBundles {}

  /** {@code UNINSTALL BUNDLE}. */
  record UninstallBundle(SqlText source, String name) implements OnBundles {}

  /** {@code ROLLBACK BUNDLE}. */
  record RollbackBundle(SqlText source, String name) implements OnBundles {}

  /** {@code SHOW BUNDLES}. */
  record ShowBundles(SqlText source) implements OnBundles {}

  /** {@code DESCRIBE BUNDLE}. */
  record DescribeBundle(SqlText source, String name) implements OnBundles {}

  /** {@code SHOW GENERATIONS}. */
  record ShowGenerations(SqlText source) implements OnBundles {}

  /** Changes or tells about indexes and deployments. */
  sealed interface OnEvents extends Statement {}

  /** {@code CREATE INDEX}. */
  record CreateIndex(SqlText source, TableName table, IndexClause index, boolean ifNotExists)
      implements OnEvents {}

  /** {@code DROP INDEX}. */
  record DropIndex(SqlText source, TableName table, Name name, boolean ifExists)
      implements OnEvents {}

  /** {@code DEPLOY}. */
  record Deploy(SqlText source, Name name, DeployOptions options, Query query, boolean ifNotExists)
      implements OnEvents {}

  /** {@code EXPLAIN DEPLOY}. */
  record ExplainDeploy(SqlText source, Deploy deploy) implements OnEvents {}

  /** {@code DROP DEPLOYMENT}. */
  record DropDeployment(SqlText source, Name name, boolean ifExists) implements OnEvents {}

  /** {@code SHOW DEPLOYMENTS}, or with a name {@code SHOW DEPLOYMENT}. */
  record ShowDeployments(SqlText source, @Nullable Name name) implements OnEvents {}

  /** {@code USE}. */
  record Use(SqlText source, Name database) implements Statement {}

  /** {@code FLUSH}. */
  record Flush(SqlText source) implements Statement {}

  /** {@code SHOW}; only tables can have a database. */
  record Show(SqlText source, Listing listing, @Nullable Name database) implements Inquiring {}

  /** What {@link Show} lists. */
  enum Listing {
    DIALECTS,
    DATABASES,
    TABLES,
    FUNCTIONS,
    SQL_FUNCTIONS,
    APIS,
    MODELS,
    SERVICES
  }

  /** {@code SHOW CREATE TABLE}. */
  record ShowCreateTable(SqlText source, TableName name) implements Inquiring {}

  /** {@code DESCRIBE table}. */
  record DescribeTable(SqlText source, TableName name) implements Inquiring {}

  /** {@code DESCRIBE [FORMATTED] SQL FUNCTION}. */
  record DescribeSqlFunction(SqlText source, Name name) implements Inquiring {}

  /** {@code DESCRIBE [FORMATTED] API}. */
  record DescribeApi(SqlText source, Name name) implements Inquiring {}

  /** {@code EXPLAIN [PLAN FOR] statement}. */
  record Explain(SqlText source, Executable statement) implements Statement {}

  /** {@code EXPLAIN ANALYZE CALL}. */
  record ExplainAnalyze(SqlText source, Call call) implements Statement {}

  /** {@code EXPLAIN WHY}; the query has the rows of {@link #TABLE} that meet the condition. */
  record ExplainWhy(SqlText source, Query query, Call call) implements Statement {
    public static final String TABLE = "why$table";
  }

  /** {@code EXPLAIN SQL FUNCTION}. */
  record ExplainSqlFunction(SqlText source, Name name) implements Statement {}

  /** Valid Flink SQL that the engine does not run; {@code kind} is as in "ALTER TABLE". */
  record ForFlink(SqlText source, String kind, @Nullable FlinkTable table) implements Statement {}

  /**
   * The table or view that a {@link ForFlink} creates, drops or sets options of.
   *
   * @param path its name, after any catalog and database
   * @param base the path of the table whose options it has besides these; empty if there is none
   */
  record FlinkTable(List<String> path, Map<String, String> options, List<String> base) {}
}
