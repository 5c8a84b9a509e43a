package sqlrec.dialect.postgresql;

import sqlrec.api.dialect.Term;
import sqlrec.dialect.common.Meanings;

/** All of PostgreSQL's operators and functions that differ from ours. */
final class PostgresFunctions {
  static final Meanings MEANINGS = meanings();

  private PostgresFunctions() {}

  private static Meanings meanings() {
    Meanings meanings = new Meanings();
    PostgresArithmetic.addTo(meanings);
    PostgresText.addTo(meanings);
    PostgresArrays.addTo(meanings);
    PostgresTimes.addTo(meanings);
    PostgresLiterals.addTo(meanings);
    return meanings
        .of("::, $CAST", call -> PostgresTypes.cast(call.argument(0), Meanings.literal(call, 1)))
        .of("IS NULL, IS NOT NULL", PostgresFunctions::nullTest)
        .refused("OVERLAPS", "compare the ends");
  }

  /** Either test of a row is that of all its fields. */
  private static Term nullTest(Term.Call call) {
    if (!(call.argument(0) instanceof Term.Call row) || !row.name().equals("ROW")) {
      return call;
    }
    return row.arguments().stream()
        .<Term>map(field -> Term.call(call.name(), field))
        .reduce((all, one) -> Term.call("AND", all, one))
        .orElse(call);
  }
}
