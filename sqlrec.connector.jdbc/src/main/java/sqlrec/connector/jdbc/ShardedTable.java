package sqlrec.connector.jdbc;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sqlrec.api.connector.BlockingTable;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.KeyedRows;
import sqlrec.api.connector.RowEstimate;
import sqlrec.api.connector.SqlQuery;
import sqlrec.api.connector.SqlTable;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;

/** One table whose rows are spread over several, by the value of one column. */
final class ShardedTable extends BlockingTable implements SqlTable, RowEstimate {
  private final ShardRouter router;
  private final List<Shard> shards;
  private final ShardWrites writes;
  private final Site site;

  ShardedTable(TableDefinition definition, ShardRouter router, List<JdbcTable> tables) {
    super(definition);
    this.router = router;
    this.shards =
        IntStream.range(0, tables.size()).mapToObj(i -> new Shard(i, tables.get(i))).toList();
    this.writes = new ShardWrites(definition.schema(), router, shards);
    List<Site> sites = tables.stream().map(JdbcTable::site).toList();
    Language first = sites.getFirst().language();
    this.site =
        new Site(
            sites.stream().allMatch(each -> each.language() == first) ? first : Language.OTHER,
            sites.stream().map(Site::databases).toList(),
            router.sharding());
  }

  @Override
  public Site site() {
    return site;
  }

  @Override
  public boolean usesRowCache() {
    return true;
  }

  @Override
  public CompletableFuture<KeyedRows> lookup(Column keys) {
    int key = definition.keyColumn();
    if (key == router.keyColumn() && keys.size() == 1) {
      // With no lane it runs on this table's threads and not the shard's, so that they stay warm.
      return shards.get(router.shardOf(keys, 0)).table().lookup(keys, super::lookup);
    }
    List<CompletableFuture<KeyedRows>> answers = new ArrayList<>();
    if (key == router.keyColumn()) {
      router
          .rowsByShard(keys)
          .forEach(
              (shard, rows) ->
                  answers.add(
                      shards
                          .get(shard)
                          .call(table -> table.lookup(keys.select(rows, rows.length)))));
    } else {
      shards.forEach(shard -> answers.add(shard.call(table -> table.lookup(keys))));
    }
    return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            _ -> {
              List<Table> parts = answers.stream().map(answer -> answer.join().rows()).toList();
              return KeyedRows.group(keys, Table.concat(definition.schema(), parts), key);
            });
  }

  @Override
  protected Table find(Column oneKey) {
    return shards.get(router.shardOf(oneKey, 0)).get(table -> table.find(oneKey));
  }

  @Override
  public void scan(Filter filter, Consumer<Table> batches) {
    new ShardReads(chosen(shardsFor(filter)), null)
        .run((shard, rows) -> shard.table().scanInTurn(filter, rows), batches);
  }

  @Override
  public boolean query(SqlQuery.Request request, Consumer<Table> batches) {
    return Declined.unlessDeclined(
        rows ->
            new ShardReads(route(request), request.query().order())
                .run((shard, own) -> shard.table().queryInTurn(on(shard, request), own), rows),
        batches);
  }

  @Override
  public CompletableFuture<Optional<Table>> queryBriefly(SqlQuery.Request request) {
    List<Shard> route = route(request);
    return route.size() == 1
        ? route.getFirst().table().queryBriefly(on(route.getFirst(), request))
        : CompletableFuture.completedFuture(Optional.empty());
  }

  @Override
  public Route explain(SqlQuery.Request request) {
    List<Shard> route = route(request);
    String manner = route.size() > 1 && request.query().order() != null ? ", merged in order" : "";
    return explain(route, manner, shard -> shard.table().explain(on(shard, request)));
  }

  @Override
  public Route explainLookup(List<Object> keys) {
    int key = definition.keyColumn();
    if (key != router.keyColumn() || keys.isEmpty()) {
      String manner = key == router.keyColumn() ? ", each only for its own keys" : "";
      return explain(shards, manner, shard -> shard.table().explainLookup(keys));
    }
    Map<Integer, List<Object>> owned =
        keys.stream()
            .collect(
                Collectors.groupingBy(
                    each -> shardsFor(new Filter.In(key, List.of(each))).nextSetBit(0)));
    return explain(
        chosen(shardsFor(new Filter.In(key, keys))),
        "",
        shard -> shard.table().explainLookup(owned.getOrDefault(shard.number(), List.of())));
  }

  private Route explain(List<Shard> route, String manner, Function<Shard, Route> statement) {
    List<String> lines = new ArrayList<>();
    String numbers =
        route.stream().map(shard -> String.valueOf(shard.number())).collect(joining(", "));
    lines.add("Route: shard(s) " + numbers + " of " + shards.size() + manner);
    for (Shard shard : route) {
      Route own = shard.get(_ -> statement.apply(shard));
      List<String> named = own.lines().stream().map(line -> shard + ", " + line).toList();
      if (own.isDeclined()) {
        return new Route(true, named);
      }
      lines.addAll(named);
    }
    return new Route(false, lines);
  }

  /** Unknown if one shard's is. */
  @Override
  public OptionalLong estimateRows() {
    long total = 0;
    for (Shard shard : shards) {
      OptionalLong own = shard.get(JdbcTable::estimateRows);
      if (own.isEmpty()) {
        return own;
      }
      total += own.getAsLong();
    }
    return OptionalLong.of(total);
  }

  @Override
  protected void put(Table rows) {
    writes.insert(rows).join();
  }

  @Override
  protected void remove(Table rows) {
    writes.delete(rows).join();
  }

  @Override
  protected void replace(Table before, Table after) {
    writes.update(before, after).join();
  }

  @Override
  public boolean takesWritesDuringScanOf(StoredTable source) {
    return shards.stream().allMatch(shard -> shard.table().takesWritesDuringScanOf(source));
  }

  @Override
  protected void disconnect() {
    shards.forEach(shard -> shard.table().close());
  }

  List<Shard> shards() {
    return shards;
  }

  private List<Shard> route(SqlQuery.Request request) {
    BitSet needed = new BitSet();
    needed.set(0, shards.size());
    for (int read = 0; read < request.tables().size(); read++) {
      if (!request.query().reads().get(read).isOptional()) {
        needed.and(
            ((ShardedTable) request.tables().get(read)).shardsFor(request.filters().get(read)));
      }
    }
    return chosen(needed);
  }

  private BitSet shardsFor(Filter filter) {
    return router.shardsFor(
        filter, definition.schema().type(router.keyColumn()).kind().isInteger());
  }

  /** Where no row can pass, one shard is asked all the same: an aggregate still gives a row. */
  private List<Shard> chosen(BitSet numbers) {
    return numbers.isEmpty()
        ? shards.subList(0, 1)
        : numbers.stream().mapToObj(shards::get).toList();
  }

  /** The same request, of each table's part in one shard. */
  private static SqlQuery.Request on(Shard shard, SqlQuery.Request request) {
    List<SqlTable> parts = new ArrayList<>(request.tables().size());
    for (SqlTable table : request.tables()) {
      parts.add(((ShardedTable) table).shards.get(shard.number()).table());
    }
    return new SqlQuery.Request(request.query(), parts, request.filters(), request.values());
  }
}
