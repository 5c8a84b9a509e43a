package sqlrec.compiler.analysis;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Schema;
import sqlrec.compiler.query.TableAccess;

/** A table that a query can name: a cache table in its slot, or a stored table. */
public final class Source extends AbstractTable {
  private final String name;
  private final Schema schema;
  private final int slot;
  private final @Nullable TableAccess stored;
  private final int rowCount;

  private Source(String name, Schema schema, int slot, @Nullable TableAccess stored, int rowCount) {
    this.name = name;
    this.schema = schema;
    this.slot = slot;
    this.stored = stored;
    this.rowCount = rowCount;
  }

  public static Source cached(String name, Schema schema, int slot) {
    return new Source(name, schema, slot, null, -1);
  }

  public static Source stored(TableAccess table) {
    return new Source(table.definition().name(), table.definition().schema(), -1, table, -1);
  }

  /** The source that a node scans, or null if it is not a scan. */
  public static @Nullable Source of(RelNode node) {
    return node instanceof TableScan scan ? scan.getTable().unwrap(Source.class) : null;
  }

  public Source withRowCount(int rows) {
    return new Source(name, schema, slot, stored, rows);
  }

  /** That of a session's cache table; otherwise -1. */
  public int rowCount() {
    return rowCount;
  }

  public String name() {
    return name;
  }

  public Schema schema() {
    return schema;
  }

  public int slot() {
    return slot;
  }

  public @Nullable TableAccess stored() {
    return stored;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    return Types.toCalcite(schema, types);
  }
}
