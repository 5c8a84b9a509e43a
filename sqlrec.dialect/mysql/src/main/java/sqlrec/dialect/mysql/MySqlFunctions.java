package sqlrec.dialect.mysql;

import sqlrec.api.dialect.Term;
import sqlrec.dialect.common.Meanings;

/** All of MySQL's operators and functions that differ from ours. */
final class MySqlFunctions {
  static final Meanings MEANINGS = meanings();

  private MySqlFunctions() {}

  private static Meanings meanings() {
    Meanings meanings = new Meanings();
    MySqlArithmetic.addTo(meanings);
    MySqlText.addTo(meanings);
    MySqlTimes.addTo(meanings);
    return meanings
        .converting("AND, OR, NOT, IS TRUE, IS NOT TRUE, IS FALSE, IS NOT FALSE", MySqlTypes::truth)
        .of("XOR", call -> Meanings.each(call, MySqlTypes::truth).renamed("<>"))
        .of("IF", call -> MySqlArithmetic.choosing(Meanings.first(call, MySqlTypes::truth), 1))
        .of("IFNULL", call -> MySqlArithmetic.choosing(call.taking(2, 2).renamed("COALESCE"), 0))
        .of("NULLIF", MySqlTypes::counting)
        .of("ISNULL", call -> Term.call("IS NULL", call.taking(1, 1).argument(0)))
        .of(
            MySqlSyntax.PREFIX,
            call ->
                Meanings.literal(call, 0).equals("!")
                    ? Term.call("NOT", MySqlTypes.truth(call.argument(1)))
                    : MySqlText.binary(call.argument(1)))
        .of("$CAST", call -> MySqlTypes.cast(call.argument(0), Meanings.literal(call, 1)))
        .refused("JSON_EXTRACT", "use JSON_VALUE or JSON_QUERY")
        .refused("BIT_AND", "there are no unsigned integers");
  }
}
