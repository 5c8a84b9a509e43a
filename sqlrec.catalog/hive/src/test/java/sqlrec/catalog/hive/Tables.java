package sqlrec.catalog.hive;

import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.api.dialect.Dialect;
import sqlrec.parser.DefaultDialect;
import sqlrec.parser.flink.StockFlinkParser;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.Entry;

/** Tables as the engine and other programs hand them to a metastore. */
final class Tables {
  static final Dialect DIALECT = new DefaultDialect(new StockFlinkParser());

  private Tables() {}

  static Definition ofEngine(String database, String sql) {
    Statement.CreateTable create = (Statement.CreateTable) DIALECT.parse(SqlText.of(sql));
    return Entry.StoredTable.of(create, database).toDefinition();
  }

  /** A line for each, as in {@code schema.0.name=id}, to which Flink's prefix is added. */
  static Map<String, String> flinkParameters(String lines) {
    return lines
        .lines()
        .map(line -> line.split("=", 2))
        .collect(toMap(pair -> "flink." + pair[0], pair -> pair[1]));
  }

  static Table ofFlink(String database, String name, String lines) {
    Table table = ofHive(database, name);
    table.getParameters().putAll(flinkParameters(lines));
    return table;
  }

  /** With one column, {@code id}, and rows that are held in memory. */
  static Table ofFlinkWithId(String database, String name, String type) {
    return ofFlink(
        database, name, "connector=filesystem\nschema.0.name=id\nschema.0.data-type=" + type);
  }

  /** Columns are as in {@code id bigint}. */
  static Table ofHive(String database, String name, String... columns) {
    StorageDescriptor storage = new StorageDescriptor();
    storage.setCols(new ArrayList<>());
    for (String column : columns) {
      storage.addToCols(new FieldSchema(column.split(" ")[0], column.split(" ", 2)[1], null));
    }
    storage.setSerdeInfo(new SerDeInfo(null, null, Map.of()));
    Table table = new Table();
    table.setDbName(database);
    table.setTableName(name);
    table.setTableType("MANAGED_TABLE");
    table.setPartitionKeys(List.of());
    table.setParameters(new HashMap<>());
    table.setSd(storage);
    return table;
  }
}
