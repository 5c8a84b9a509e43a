package sqlrec.compiler.analysis;

import static java.time.format.ResolverStyle.STRICT;

import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.type.SqlTypeUtil;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.dialect.Term;

/** As a time, we read {@code '20240131'} as a count since 1970, which no other SQL does. */
public final class PackedDates {
  private static final Set<SqlKind> OTHER_COMPARISONS =
      Set.of(SqlKind.BETWEEN, SqlKind.IS_DISTINCT_FROM, SqlKind.IS_NOT_DISTINCT_FROM);
  private static final Pattern DIGITS = Pattern.compile("\\s*\\d+\\s*");
  private static final Pattern PACKED = Pattern.compile("[1-9]\\d{7}(\\d{6})?");
  private static final DateTimeFormatter FIELDS =
      DateTimeFormatter.ofPattern("uuuuMMddHHmmss").withResolverStyle(STRICT);

  private PackedDates() {}

  public static boolean isDigits(String text) {
    return DIGITS.matcher(text).matches();
  }

  /** Our dialect keeps its counts, but for a literal that was surely meant as a date. */
  public static void refuseLiteral(String literal) {
    String digits = literal.strip();
    if (PACKED.matcher(digits).matches() && isOnCalendar(digits)) {
      String spelled =
          digits
              .replaceFirst("(.{8})(..)(..)(..)", "$1 $2:$3:$4")
              .replaceFirst("(....)(..)", "$1-$2-");
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED,
          "'%s' as a time is not supported, since digits alone count from 1970; write '%s'"
              .formatted(digits, spelled));
    }
  }

  static SqlRecException refusalInDialect() {
    return Term.refusal("a string of digits as a time", "write it as '2024-01-31'");
  }

  /** Gives the place of the commonest case. {@link TextAsTime} finds the others. */
  static void refuseIn(SqlCall call, Function<SqlNode, RelDataType> typeOf, boolean isOurs) {
    if (!call.isA(SqlKind.COMPARISON) && !call.isA(OTHER_COMPARISONS)) {
      return;
    }
    List<SqlNode> operands =
        call.getOperandList().stream()
            .flatMap(each -> each instanceof SqlNodeList list ? list.stream() : Stream.of(each))
            .toList();
    refuseAmong(operands, call, typeOf, isOurs);
  }

  private static void refuseAmong(
      List<SqlNode> operands, SqlCall call, Function<SqlNode, RelDataType> typeOf, boolean isOurs) {
    if (operands.stream().allMatch(each -> each.getKind() == SqlKind.ROW)) {
      List<SqlCall> rows = operands.stream().map(SqlCall.class::cast).toList();
      int width = rows.stream().mapToInt(SqlCall::operandCount).min().orElse(0);
      for (int i = 0; i < width; i++) {
        int field = i;
        refuseAmong(
            rows.stream().map(row -> row.<SqlNode>operand(field)).toList(), call, typeOf, isOurs);
      }
    }
    List<String> digits =
        operands.stream()
            .filter(SqlCharStringLiteral.class::isInstance)
            .map(text -> ((SqlCharStringLiteral) text).getValueAs(String.class))
            .filter(PackedDates::isDigits)
            .toList();
    if (!digits.isEmpty() && operands.stream().map(typeOf).anyMatch(type -> isTime(type, isOurs))) {
      try {
        if (!isOurs) {
          throw refusalInDialect();
        }
        digits.forEach(PackedDates::refuseLiteral);
      } catch (SqlRecException refusal) {
        throw new PackFunction.Misplaced(refusal, call.getParserPosition());
      }
    }
  }

  /** For us a time of day is none: eight digits are its milliseconds. */
  static boolean isTime(RelDataType type, boolean isOurs) {
    return isOurs
        ? SqlTypeUtil.isDate(type) || SqlTypeUtil.isTimestamp(type)
        : SqlTypeUtil.isDatetime(type);
  }

  private static boolean isOnCalendar(String digits) {
    try {
      return FIELDS.parse((digits + "000000").substring(0, 14)) != null;
    } catch (DateTimeParseException noSuchTime) {
      return false;
    }
  }
}
