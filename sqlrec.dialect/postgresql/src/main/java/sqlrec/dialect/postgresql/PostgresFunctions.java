package sqlrec.dialect.postgresql;

import java.util.regex.Pattern;
import sqlrec.api.dialect.Term;
import sqlrec.api.table.TypeKind;
import sqlrec.dialect.common.Meanings;

/** All of PostgreSQL's operators and functions that differ from ours. */
final class PostgresFunctions {
  private static final Pattern NUMBER_OR_TIME = Pattern.compile("[-+]?\\.?\\d[-+\\d.: T]*");

  static final Meanings MEANINGS = meanings();

  private PostgresFunctions() {}

  private static Meanings meanings() {
    Meanings meanings = new Meanings();
    PostgresArithmetic.addTo(meanings);
    PostgresText.addTo(meanings);
    PostgresArrays.addTo(meanings);
    PostgresTimes.addTo(meanings);
    return meanings
        .of("::, $CAST", call -> PostgresTypes.cast(call.argument(0), Meanings.literal(call, 1)))
        .of("COALESCE", PostgresFunctions::coalesce)
        .of("IS NULL, IS NOT NULL", PostgresFunctions::nullTest)
        .refused("OVERLAPS", "compare the ends");
  }

  /** Ours would make text of a number or a date that stands beside a string. */
  private static Term coalesce(Term.Call call) {
    Term typed =
        call.arguments().stream()
            .filter(each -> !(each instanceof Term.Text))
            .findFirst()
            .orElse(null);
    return Meanings.each(
        call,
        each ->
            typed != null
                    && each instanceof Term.Text(String text)
                    && NUMBER_OR_TIME.matcher(text).matches()
                ? PostgresTypes.likeOther(
                    each,
                    typed,
                    "scalar",
                    type -> type.parts().isEmpty() && type.kind() != TypeKind.NULL)
                : each);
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
