package sqlrec.udf.evaluation;

import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.DOUBLE;

import java.util.BitSet;
import sqlrec.api.Cancellation;
import sqlrec.api.function.TableCall;
import sqlrec.api.table.Column;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.udf.table.KeyIndex;
import sqlrec.udf.table.Operand;
import sqlrec.udf.table.Parameters;

/** The share of a catalog's items that are among some user's first k. */
public final class CatalogCoverage {
  private static final Schema RESULT =
      Schema.of(
          new Field("items", BIGINT),
          new Field("recommended", BIGINT),
          new Field("coverage", DOUBLE));

  private CatalogCoverage() {}

  public static TableCall bind(Parameters call) {
    Operand<Pairs.Source> lists = Pairs.in(call, 0, 2);
    Operand<Integer> item = call.column(3, call.table(1));
    Operand<Integer> cutoff = call.integer(4, 1);
    return new TableCall(
        new TableCall.Columns(RESULT),
        (context, run) ->
            measure(
                lists.get(run).read(run),
                run.table(1).column(item.get(run)),
                cutoff.get(run),
                context));
  }

  private static Table measure(Pairs lists, Column catalog, int cutoff, Cancellation cancellation) {
    KeyIndex items = new KeyIndex(catalog.type(), lists.items().type(), catalog.size());
    for (int row = 0; row < catalog.size(); row++) {
      Pairs.checkNowAndThen(row, cancellation);
      if (!catalog.isNull(row)) {
        int _ = items.add(catalog, row);
      }
    }
    KeyIndex users = new KeyIndex(lists.users().type(), lists.users().type(), 0);
    int[] lengths = new int[lists.size()];
    BitSet shown = new BitSet(items.size());
    for (int row = 0; row < lists.size(); row++) {
      Pairs.checkNowAndThen(row, cancellation);
      if (!lists.users().isNull(row) && ++lengths[users.add(lists.users(), row)] <= cutoff) {
        int item = items.numberOf(lists.items(), row);
        if (item != KeyIndex.ABSENT) {
          shown.set(item);
        }
      }
    }
    long recommended = shown.cardinality();
    Double share = items.size() == 0 ? null : (double) recommended / items.size();
    return new TableBuilder(RESULT, 1).addRow((long) items.size(), recommended, share).build();
  }
}
