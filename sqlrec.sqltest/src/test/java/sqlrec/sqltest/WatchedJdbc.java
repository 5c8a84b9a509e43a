package sqlrec.sqltest;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ConnectorContext;
import sqlrec.api.connector.KeyLookup;
import sqlrec.api.connector.RowEstimate;
import sqlrec.api.connector.SqlQuery;
import sqlrec.api.connector.SqlTable;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.connector.Writable;
import sqlrec.api.table.Table;
import sqlrec.connector.jdbc.JdbcConnector;

/** The {@code jdbc} connector, noting each query that the engine gives it. */
final class WatchedJdbc implements Connector {
  final List<Sent> sent = new CopyOnWriteArrayList<>();

  /** Those that went down a lane. */
  final List<Sent> sentBriefly = new CopyOnWriteArrayList<>();

  /** The name of a table whose queries fail, as if its store had. */
  volatile String failing = "";

  private final Connector real = new JdbcConnector();

  /** {@code rows} is how many came back. */
  record Sent(String text, boolean isAnswered, int rows) {}

  @Override
  public String name() {
    return real.name();
  }

  @Override
  public Set<String> optionNames() {
    return real.optionNames();
  }

  @Override
  public boolean needsAdmin(TableDefinition definition) {
    return real.needsAdmin(definition);
  }

  @Override
  public StoredTable open(TableDefinition definition, ConnectorContext context) {
    Class<?>[] abilities = {SqlTable.class, KeyLookup.class, Writable.class, RowEstimate.class};
    return (StoredTable)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            abilities,
            new Watch(definition.name(), (SqlTable) real.open(definition, context)));
  }

  private final class Watch implements InvocationHandler {
    private final String name;
    private final SqlTable table;

    Watch(String name, SqlTable table) {
      this.name = name;
      this.table = table;
    }

    @Override
    @SuppressWarnings("unchecked") // The method's own parameter type.
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      try {
        return switch (method.getName()) {
          case "query" ->
              query(bare((SqlQuery.Request) arguments[0]), (Consumer<Table>) arguments[1]);
          case "queryBriefly" -> queryBriefly(bare((SqlQuery.Request) arguments[0]));
          case "explain" -> table.explain(bare((SqlQuery.Request) arguments[0]));
          default -> method.invoke(table, arguments);
        };
      } catch (InvocationTargetException e) {
        throw requireNonNull(e.getCause());
      }
    }

    private boolean query(SqlQuery.Request request, Consumer<Table> batches) {
      if (name.equals(failing)) {
        throw new SqlRecException(ErrorCode.STORE, "it is made to fail");
      }
      int[] rows = {0};
      boolean isAnswered = true;
      try {
        isAnswered =
            table.query(
                request,
                batch -> {
                  rows[0] += batch.rowCount();
                  batches.accept(batch);
                });
        return isAnswered;
      } finally {
        sent.add(new Sent(request.query().text(), isAnswered, rows[0]));
      }
    }

    private CompletableFuture<Optional<Table>> queryBriefly(SqlQuery.Request request) {
      CompletableFuture<Optional<Table>> answer = table.queryBriefly(request);
      return answer.isDone()
          ? answer
          : answer.whenComplete(
              (rows, _) ->
                  sentBriefly.add(
                      new Sent(
                          request.query().text(),
                          rows.isPresent(),
                          rows.map(Table::rowCount).orElse(0))));
    }

    private static SqlQuery.Request bare(SqlQuery.Request request) {
      List<SqlTable> tables =
          request.tables().stream()
              .map(each -> ((Watch) Proxy.getInvocationHandler(each)).table)
              .toList();
      return new SqlQuery.Request(request.query(), tables, request.filters(), request.values());
    }
  }
}
