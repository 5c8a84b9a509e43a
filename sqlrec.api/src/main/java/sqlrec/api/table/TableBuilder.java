package sqlrec.api.table;

import org.jspecify.annotations.Nullable;

/**
 * Collects rows into one {@link Table}. For one thread, and not to be used after {@link #build}.
 */
public final class TableBuilder {
  private final Schema schema;
  private final ColumnBuilder[] columns;

  public TableBuilder(Schema schema, int expectedRows) {
    this.schema = schema;
    this.columns = new ColumnBuilder[schema.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new ColumnBuilder(schema.type(i), expectedRows);
    }
  }

  /** For filling cell by cell. Every column must end up with the same number of cells. */
  public ColumnBuilder column(int index) {
    return columns[index];
  }

  public int rowCount() {
    return columns.length == 0 ? 0 : columns[0].size();
  }

  /** Adds a row whose cells are null or of the classes that {@link TypeKind} names. */
  public TableBuilder addRow(@Nullable Object... cells) {
    if (cells.length != columns.length) {
      throw new IllegalArgumentException(
          "a row of " + cells.length + " cells does not fit " + schema);
    }
    for (int i = 0; i < columns.length; i++) {
      columns[i].add(cells[i]);
    }
    return this;
  }

  public Table build() {
    Column[] built = new Column[columns.length];
    for (int i = 0; i < built.length; i++) {
      built[i] = columns[i].build();
      if (built[i].size() != rowCount()) {
        throw new IllegalStateException(
            "column `"
                + schema.name(i)
                + "` has "
                + built[i].size()
                + " cells in a table of "
                + rowCount()
                + " rows");
      }
    }
    return new Table(schema, built, rowCount());
  }
}
