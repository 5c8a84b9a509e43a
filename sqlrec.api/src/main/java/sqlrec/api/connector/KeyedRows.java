package sqlrec.api.connector;

import sqlrec.api.table.Table;

/** The answer to a lookup: the rows of each key in storage order, the keys in the order asked. */
public final class KeyedRows {
  private final Table rows;
  private final int[] ends;

  /** Takes the array over; {@code ends[k]} is the number of rows of keys 0 to k together. */
  public KeyedRows(Table rows, int[] ends) {
    this.rows = rows;
    this.ends = ends;
  }

  public Table rows() {
    return rows;
  }

  /** The first row of a key. */
  public int start(int key) {
    return key == 0 ? 0 : ends[key - 1];
  }

  /** One past the last row of a key. */
  public int end(int key) {
    return ends[key];
  }
}
