package sqlrec.compiler.analysis;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.type.SqlTypeUtil;
import sqlrec.api.dialect.Term;

/** Beside a time, we read {@code '20240131'} as a count since 1970, which no other SQL does. */
final class PackedDates {
  private static final Set<SqlKind> OTHER_COMPARISONS =
      Set.of(SqlKind.BETWEEN, SqlKind.IS_DISTINCT_FROM, SqlKind.IS_NOT_DISTINCT_FROM);

  private PackedDates() {}

  static void refuseIn(SqlCall call, Function<SqlNode, RelDataType> typeOf) {
    if (!call.isA(SqlKind.COMPARISON) && !call.isA(OTHER_COMPARISONS)) {
      return;
    }
    List<SqlNode> operands =
        call.getOperandList().stream()
            .flatMap(each -> each instanceof SqlNodeList list ? list.stream() : Stream.of(each))
            .toList();
    if (operands.stream().anyMatch(PackedDates::isDigits)
        && operands.stream().map(typeOf).anyMatch(SqlTypeUtil::isDatetime)) {
      throw Respellings.refusal(
          call, Term.refusal("a string of digits as a time", "write it as '2024-01-31'").reason());
    }
  }

  private static boolean isDigits(SqlNode node) {
    return node instanceof SqlCharStringLiteral text
        && text.getValueAs(String.class).strip().matches("\\d+");
  }
}
