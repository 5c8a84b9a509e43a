package sqlrec.catalog.hive;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.FunctionType;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.SkewedInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Declared;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.Definition.Kind;
import sqlrec.api.catalog.Script;

/** The writes of one change. A metastore has no transactions, so each notes how to take it back. */
final class Writes {
  private static final String LAST_CHANGE = "transient_lastDdlTime";

  /** An option's value of this length or more is cut from what the server says. */
  private static final int SHORTEST_SECRET = 4;

  private final Metastore metastore;
  private final Map<Definition.Key, Script> known;
  private final Map<Definition.Key, Script> written = new HashMap<>();
  private final Deque<Undo> undos = new ArrayDeque<>();

  private record Undo(Definition.Key key, Metastore.Command command) {}

  /** {@code known} is what the engine checked the change against. */
  Writes(Metastore metastore, Map<Definition.Key, Script> known) {
    this.metastore = metastore;
    this.known = known;
  }

  Map<Definition.Key, Script> written() {
    return written;
  }

  void put(Definition definition) {
    Definition.Key key = definition.key();
    try {
      if (key.kind() != Kind.DATABASE) {
        // The other catalog may have had the database from before there was a metastore.
        Definition.Key database = new Definition.Key(Kind.DATABASE, "", key.database());
        if (!known.containsKey(database) && !written.containsKey(database)) {
          createDatabase(database, "");
        }
      }
      switch (requireNonNull(definition.declared())) {
        case Declared.Database database -> createDatabase(key, database.comment());
        case Declared.Table table -> putTable(key, table);
        case Declared.JavaFunction function -> putFunction(key, function.className());
        default -> throw new IllegalArgumentException("a metastore keeps no " + key.kind());
      }
    } catch (AlreadyExistsException _) {
      throw overtaken(key);
    } catch (TException failure) {
      throw withoutOptions(explain(failure, key), definition);
    }
  }

  /** The files of a Hive table are never deleted. Ours have only an empty folder. */
  void remove(Definition.Key key, boolean withContent) {
    Script script = known.get(key);
    boolean deletesFolder = script != null && TableReader.isServable(script);
    try {
      if (deletesFolder
          && key.kind() == Kind.TABLE
          && !Survey.fetch(metastore, key.database(), List.of(key.name())).stream()
              .allMatch(table -> TableReader.isServable(TableReader.read(table)))) {
        throw overtaken(key);
      }
      metastore.write(
          client -> {
            switch (key.kind()) {
              case DATABASE -> client.drop_database(key.name(), false, withContent);
              case TABLE -> client.drop_table(key.database(), key.name(), deletesFolder);
              default -> client.drop_function(key.database(), key.name());
            }
          });
    } catch (NoSuchObjectException _) {
      // Someone else has dropped it.
    } catch (TException failure) {
      throw explain(failure, key);
    }
  }

  /** Takes back all that was put, and adds to the failure whatever stays. */
  RuntimeException undo(RuntimeException failure) {
    try {
      if (!undos.isEmpty()) {
        ChangeMarks.read(metastore);
      }
      while (!undos.isEmpty()) {
        metastore.write(undos.getFirst().command());
        undos.removeFirst();
      }
      return failure;
    } catch (TException second) {
      return SqlRecException.from(failure)
          .noting(
              "; the Hive Metastore may keep the new "
                  + standing()
                  + ", which could not be taken back");
    }
  }

  /** Adds to the failure all that was put. */
  SqlRecException keep(SqlRecException failure) {
    return undos.isEmpty()
        ? failure
        : failure.noting("; the Hive Metastore keeps the new " + standing());
  }

  private String standing() {
    return undos.reversed().stream().map(undo -> describe(undo.key())).collect(joining(", "));
  }

  private void createDatabase(Definition.Key key, String comment) throws TException {
    Database database =
        new Database(key.name(), comment.isEmpty() ? null : comment, null, new HashMap<>());
    metastore.write(client -> client.create_database(database));
    made(key, Scripts.of(database), client -> client.drop_database(key.name(), false, false));
  }

  private void putTable(Definition.Key key, Declared.Table declared) throws TException {
    Script before = known.get(key);
    if (before == null) {
      Table table = emptyTable(key);
      table.setParameters(FlinkProperties.write(declared, Map.of()));
      metastore.write(client -> client.create_table(table));
      made(
          key,
          TableReader.read(table),
          client -> client.drop_table(key.database(), key.name(), true));
      return;
    }
    if (!TableReader.isServable(before)) {
      throw new SqlRecException(
          ErrorCode.ALREADY_EXISTS,
          describe(key) + " exists already, and only Flink or Hive can change it");
    }
    Table old =
        Survey.fetch(metastore, key.database(), List.of(key.name())).stream()
            .filter(table -> TableReader.read(table).equals(before))
            .findFirst()
            .orElseThrow(() -> overtaken(key));
    Table table = old.deepCopy();
    table.getSd().setCols(List.of());
    table.setParameters(
        FlinkProperties.write(declared, requireNonNullElse(old.getParameters(), Map.of())));
    // The server then sets it.
    table.getParameters().remove(LAST_CHANGE);
    metastore.write(client -> client.alter_table(key.database(), key.name(), table));
    made(
        key,
        TableReader.read(table),
        client -> client.alter_table(key.database(), key.name(), old));
  }

  private void putFunction(Definition.Key key, String className) throws TException {
    Function function =
        new Function(
            key.name(),
            key.database(),
            className,
            null,
            PrincipalType.GROUP,
            seconds(),
            FunctionType.JAVA,
            List.of());
    if (!known.containsKey(key)) {
      metastore.write(client -> client.create_function(function));
      made(key, Scripts.of(function), client -> client.drop_function(key.database(), key.name()));
      return;
    }
    Function old = metastore.read(client -> client.get_function(key.database(), key.name()));
    if (!Scripts.of(old).equals(known.get(key))) {
      throw overtaken(key);
    }
    function.setResourceUris(old.getResourceUris());
    metastore.write(client -> client.alter_function(key.database(), key.name(), function));
    made(
        key,
        Scripts.of(function),
        client -> client.alter_function(key.database(), key.name(), old));
  }

  private void made(Definition.Key key, Script script, Metastore.Command undo) {
    written.put(key, script);
    undos.push(new Undo(key, undo));
  }

  /** What Flink starts from: Hive's default for a text table, with no columns. */
  private Table emptyTable(Definition.Key key) {
    StorageDescriptor storage = new StorageDescriptor();
    storage.setCols(new ArrayList<>());
    storage.setInputFormat("org.apache.hadoop.mapred.TextInputFormat");
    storage.setOutputFormat("org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat");
    storage.setNumBuckets(-1);
    storage.setBucketCols(List.of());
    storage.setSortCols(List.of());
    storage.setParameters(Map.of());
    storage.setSkewedInfo(new SkewedInfo(List.of(), List.of(), Map.of()));
    storage.setSerdeInfo(
        new SerDeInfo(
            null,
            "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
            Map.of("serialization.format", "1")));
    Table table = new Table();
    table.setDbName(key.database());
    table.setTableName(key.name());
    table.setOwner(metastore.user());
    table.setCreateTime(seconds());
    table.setTableType("MANAGED_TABLE");
    table.setPartitionKeys(List.of());
    table.setSd(storage);
    return table;
  }

  private SqlRecException explain(TException failure, Definition.Key key) {
    SqlRecException explained = metastore.explain(failure).within(describe(key));
    return Metastore.isLost(failure)
        ? explained.noting("; it may have made the change all the same")
        : explained;
  }

  /** The server's database quotes a value that it cannot store. */
  private static SqlRecException withoutOptions(SqlRecException failure, Definition definition) {
    int start = failure.reason().indexOf(Metastore.REFUSED);
    if (start < 0 || !(definition.declared() instanceof Declared.Table table)) {
      return failure;
    }
    String words = failure.reason().substring(start);
    for (String value : table.definition().options().values()) {
      String line = value.lines().findFirst().orElse("");
      words = line.length() < SHORTEST_SECRET ? words : words.replace(line, "******");
    }
    return new SqlRecException(failure.code(), failure.reason().substring(0, start) + words);
  }

  private static SqlRecException overtaken(Definition.Key key) {
    return new SqlRecException(
        ErrorCode.ALREADY_EXISTS,
        describe(key) + " has just been changed in the Hive Metastore by someone else; try again");
  }

  private static String describe(Definition.Key key) {
    String kind =
        key.kind() == Kind.JAVA_FUNCTION ? "function" : key.kind().name().toLowerCase(Locale.ROOT);
    return kind + " `" + (key.database().isEmpty() ? "" : key.database() + ".") + key.name() + "`";
  }

  private static int seconds() {
    return (int) Instant.now().getEpochSecond();
  }
}
