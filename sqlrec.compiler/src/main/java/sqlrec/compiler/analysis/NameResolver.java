package sqlrec.compiler.analysis;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.jspecify.annotations.Nullable;
import sqlrec.compiler.Environment;
import sqlrec.compiler.query.TableAccess;

/** Finds tables for the validator: cache tables first, then the current database. */
final class NameResolver extends CalciteCatalogReader {

  private NameResolver(CalciteSchema root, String database, RelDataTypeFactory types) {
    super(
        root,
        SqlNameMatchers.withCaseSensitive(false),
        List.of(List.of(), List.of(database)),
        types,
        CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false"));
  }

  /** Offers Calcite only the tables whose names occur in the query, however large the catalog. */
  static NameResolver of(
      SqlNode query,
      Environment environment,
      String database,
      Collection<Source> cacheTables,
      RelDataTypeFactory types) {
    Set<String> words = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    query.accept(
        new SqlBasicVisitor<@Nullable Void>() {
          @Override
          public @Nullable Void visit(SqlIdentifier identifier) {
            words.addAll(identifier.names);
            return null;
          }
        });
    CalciteSchema root = CalciteSchema.createRootSchema(false, false);
    cacheTables.stream()
        .filter(table -> words.contains(table.name()))
        .forEach(table -> root.add(table.name(), table));
    for (String name : environment.databases()) {
      CalciteSchema schema = root.add(name, new AbstractSchema());
      for (String word : words) {
        TableAccess table = environment.table(name, word);
        if (table != null) {
          schema.add(table.definition().name(), Source.stored(table));
        }
      }
    }
    return new NameResolver(root, database, types);
  }
}
