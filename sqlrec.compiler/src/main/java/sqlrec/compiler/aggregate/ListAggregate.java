package sqlrec.compiler.aggregate;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Accumulator;

/** {@code LISTAGG}. A group with one value gives that very string, with nothing built. */
final class ListAggregate implements Accumulator {
  private final int argument;
  private final int separator;

  /** For each group null, its only string, or a builder. */
  private @Nullable Object[] texts = {};

  /** The separator is a column, or -1 for a comma. */
  ListAggregate(int argument, int separator) {
    this.argument = argument;
    this.separator = separator;
  }

  @Override
  public void add(int[] groups, int groupCount, Table batch) {
    if (groupCount > texts.length) {
      texts = Arrays.copyOf(texts, Math.max(groupCount, texts.length * 2));
    }
    Column column = batch.column(argument).convert(DataType.VARCHAR);
    for (int row = 0; row < batch.rowCount(); row++) {
      String text = (String) column.getObject(row);
      Object held = texts[groups[row]];
      if (held == null) {
        texts[groups[row]] = text;
      } else if (text != null) {
        Object between = separator < 0 ? "," : batch.column(separator).get(row);
        StringBuilder builder =
            held instanceof StringBuilder begun ? begun : new StringBuilder((String) held);
        texts[groups[row]] = builder.append(between == null ? "" : between).append(text);
      }
    }
  }

  @Override
  public Column finish(int groupCount) {
    @Nullable Object[] results = Arrays.copyOf(texts, groupCount);
    for (int group = 0; group < groupCount; group++) {
      if (results[group] instanceof StringBuilder builder) {
        results[group] = builder.toString();
      }
    }
    return Column.ofObjects(DataType.VARCHAR, results, groupCount);
  }
}
