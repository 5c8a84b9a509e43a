package sqlrec.dialect.postgresql;

import static sqlrec.api.dialect.OwnFunction.strict;
import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.BOOLEAN;
import static sqlrec.api.table.DataType.DATE;
import static sqlrec.api.table.DataType.DOUBLE;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.TIMESTAMP;
import static sqlrec.api.table.DataType.VARCHAR;

import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;
import sqlrec.dialect.common.CastSyntax;
import sqlrec.dialect.common.Intervals;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.Numerals;
import sqlrec.dialect.common.Times;

/** PostgreSQL's type names, its casts, and how it writes values as text. */
final class PostgresTypes {
  /** What stands for a {@code numeric} whose places no type tells. */
  static final DataType NUMERIC = Numerals.decimal(16);

  private static final Map<String, String> SYNONYMS =
      Map.ofEntries(
          Map.entry("smallint", "int2"),
          Map.entry("int", "int4"),
          Map.entry("integer", "int4"),
          Map.entry("bigint", "int8"),
          Map.entry("real", "float4"),
          Map.entry("float", "float8"),
          Map.entry("double precision", "float8"),
          Map.entry("decimal", "numeric"),
          Map.entry("boolean", "bool"),
          Map.entry("character varying", "varchar"),
          Map.entry("character", "bpchar"),
          Map.entry("char", "bpchar"),
          Map.entry("timestamp without time zone", "timestamp"),
          Map.entry("timestamp with time zone", "timestamptz"));

  private static final Map<String, DataType> TYPES =
      Map.ofEntries(
          Map.entry("int2", DataType.SMALLINT),
          Map.entry("int4", INTEGER),
          Map.entry("int8", BIGINT),
          Map.entry("float4", DataType.FLOAT),
          Map.entry("float8", DOUBLE),
          Map.entry("numeric", NUMERIC),
          Map.entry("bool", BOOLEAN),
          Map.entry("text", VARCHAR),
          Map.entry("varchar", VARCHAR),
          Map.entry("date", DATE),
          Map.entry("time", DataType.TIME),
          Map.entry("timestamp", TIMESTAMP),
          Map.entry("timestamptz", TIMESTAMP));

  private static final Pattern ELEMENT =
      Pattern.compile("(?s)\\G\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^,\"{}]++))\\s*+(?:,|\\z)");
  private static final Pattern NEEDS_QUOTES = Pattern.compile("(?is)|null|.*[\\s,{}\"\\\\].*");
  private static final Pattern ZONED =
      Pattern.compile("(.*:\\d\\d(?:\\.\\d+)?) ?(Z|[-+]\\d\\d(?::\\d\\d)?)");

  private PostgresTypes() {}

  /** The name that PostgreSQL has for a type, or for an array's elements. */
  static String nameOf(String spelled) {
    CastSyntax.Type type = CastSyntax.Type.of(spelled.replace("[]", ""));
    boolean isNarrow =
        type.name().equals("float") && type.precision() > 0 && type.precision() <= 24;
    return isNarrow ? "float4" : SYNONYMS.getOrDefault(type.name(), type.name());
  }

  static boolean isKnown(String spelled) {
    return TYPES.containsKey(nameOf(spelled))
        || List.of("interval", "bpchar", "json", "jsonb").contains(nameOf(spelled));
  }

  static Term cast(Term value, String spelled) {
    String name = nameOf(spelled);
    if (spelled.equals("interval") && value instanceof Term.Text(String text)) {
      return Intervals.of(Term.number(1), text);
    }
    CastSyntax.Type written = CastSyntax.Type.of(spelled.replace("[]", ""));
    DataType named = TYPES.get(name);
    if (named == null || (named.equals(TIMESTAMP) && written.precision() >= 0)) {
      throw Term.refusal("a cast to " + spelled, "");
    }
    boolean isFree = name.equals("numeric") && written.precision() < 0;
    DataType element = name.equals("numeric") && !isFree ? written.asDecimal() : named;
    DataType to = spelled.endsWith("[]") ? DataType.array(element) : element;
    if (value instanceof Term.Call(String call, List<Term> elements, _)
        && call.equals("ARRAY")
        && elements.isEmpty()) {
      return cast(Term.text("{}"), spelled);
    }
    Term cast =
        Meanings.byType(
                "cast_as_" + spelled,
                from -> {
                  boolean keepsPlaces =
                      isFree
                          && to.parts().isEmpty()
                          && (from.kind().isInteger() || from.kind() == TypeKind.DECIMAL);
                  return conversion(
                      from,
                      keepsPlaces ? Numerals.decimal(from.scale()) : to,
                      name.equals("timestamptz"));
                })
            .on(value);
    return to.equals(VARCHAR) && written.precision() >= 0
        ? Term.call("LEFT", cast, Term.number(written.precision()))
        : cast;
  }

  /**
   * A string literal in the type of another value, as PostgreSQL reads it, if that type is one of a
   * kind. Otherwise it stays text.
   */
  static Term likeOther(Term literal, Term other, String kind, Predicate<DataType> isOfKind) {
    return Meanings.byTypes(
            "literal_as_" + kind,
            (_, given) -> {
              DataType type = isOfKind.test(given) ? ofTextBeside(given) : VARCHAR;
              return new ScalarCall(
                  type,
                  List.of(VARCHAR, given),
                  false,
                  type.equals(VARCHAR)
                      ? new OwnFunction.Standard("")
                      : (_, cells) -> convert(cells[0], VARCHAR, type, false));
            })
        .on(literal, other);
  }

  /** Text keeps its own places beside a numeric that has fewer. */
  static DataType ofTextBeside(DataType other) {
    return other.kind() == TypeKind.DECIMAL ? Numerals.common(other, NUMERIC) : other;
  }

  static String text(Object cell, DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> cell.toString();
      case FLOAT, DOUBLE ->
          Double.isFinite(((Number) cell).doubleValue())
              ? Numerals.text(cell, -4, type.kind() == TypeKind.FLOAT ? 6 : 15, "e%+03d")
              : cell.toString();
      case TIMESTAMP -> Times.text(Times.of(cell));
      case ARRAY ->
          ((List<?>) cell)
              .stream()
                  .map(
                      element -> element == null ? "NULL" : quoted(output(element, type.element())))
                  .collect(Collectors.joining(",", "{", "}"));
      default -> Values.text(cell, type);
    };
  }

  /** As {@link #text}, except that functions write a truth value as one letter. */
  static String output(Object cell, DataType type) {
    return cell instanceof Boolean flag ? flag.toString().substring(0, 1) : text(cell, type);
  }

  static @Nullable Object convert(
      @Nullable Object cell, DataType from, DataType to, boolean readsZone) {
    if (cell == null || from.equals(to)) {
      return cell;
    }
    if (to.equals(VARCHAR)) {
      return text(cell, from);
    }
    if (to.kind() == TypeKind.ARRAY) {
      List<?> elements = cell instanceof String text ? elementsOf(text) : (List<?>) cell;
      DataType each = cell instanceof String ? VARCHAR : from.element();
      return elements.stream()
          .map(element -> convert(element, each, to.element(), readsZone))
          .toList();
    }
    if (cell instanceof String text) {
      return parse(text.strip(), to, readsZone);
    }
    if (to.kind().isInteger() && from.kind().isNumber()) {
      RoundingMode mode =
          Numerals.isApproximate(from) ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP;
      return Values.convert(Numerals.exact(cell).setScale(0, mode), to);
    }
    if (to.equals(BOOLEAN)) {
      return !Numerals.isZero(cell);
    }
    return cell instanceof Boolean flag
        ? Values.convert(flag ? 1 : 0, to)
        : Values.convert(cell, from, to);
  }

  private static ScalarCall conversion(DataType from, DataType to, boolean readsZone) {
    boolean widens = from.kind().isInteger() && (to.kind().isNumber() || to.equals(VARCHAR));
    if (from.equals(to) || from.kind() == TypeKind.NULL || widens) {
      return OwnFunction.cast(to);
    }
    if (!canConvert(from, to)) {
      throw new SqlRecException(ErrorCode.INVALID, "cannot cast " + from + " to " + to);
    }
    return strict(to, List.of(from), cells -> convert(cells[0], from, to, readsZone));
  }

  private static boolean canConvert(DataType from, DataType to) {
    if (from.equals(VARCHAR)
        || to.equals(VARCHAR)
        || from.equals(to)
        || from.kind() == TypeKind.NULL) {
      return true;
    }
    return switch (to.kind()) {
      case ARRAY -> from.kind() == TypeKind.ARRAY && canConvert(from.element(), to.element());
      case BOOLEAN -> from.kind().isInteger();
      case DATE, TIME -> from.equals(TIMESTAMP);
      case TIMESTAMP -> from.equals(DATE);
      default -> from.kind().isNumber() || (from.equals(BOOLEAN) && to.equals(INTEGER));
    };
  }

  private static @Nullable Object parse(String text, DataType to, boolean readsZone) {
    if (to.equals(BOOLEAN) && text.matches("(?i)t|true|y|yes|on|1|f|false|n|no|off|0")) {
      return text.matches("(?i)t.*|y.*|on|1");
    }
    if (to.equals(DATE) || to.equals(TIMESTAMP)) {
      Matcher zoned = ZONED.matcher(text);
      LocalDateTime time = Times.parse(zoned.matches() ? zoned.group(1) : text);
      if (time == null) {
        throw Meanings.badValue("'" + text + "' is not a valid " + to);
      }
      int offset =
          readsZone && zoned.matches() ? ZoneOffset.of(zoned.group(2)).getTotalSeconds() : 0;
      return Values.convert(Times.cell(time.minusSeconds(offset)), TIMESTAMP, to);
    }
    return Values.convert(text, to);
  }

  private static List<@Nullable String> elementsOf(String literal) {
    String text = literal.strip();
    String inner =
        text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : "{";
    List<@Nullable String> elements = new ArrayList<>();
    Matcher element = ELEMENT.matcher(inner);
    int end = 0;
    while (element.find()) {
      String bare = element.group(2);
      elements.add(
          bare == null
              ? element.group(1).replaceAll("(?s)\\\\(.)", "$1")
              : bare.strip().equalsIgnoreCase("null") ? null : bare.strip());
      end = element.end();
    }
    if (!inner.substring(end).isBlank()) {
      throw Meanings.badValue("'" + literal + "' is no array of one dimension");
    }
    return elements;
  }

  private static String quoted(String element) {
    return NEEDS_QUOTES.matcher(element).matches()
        ? '"' + element.replaceAll("[\"\\\\]", "\\\\$0") + '"'
        : element;
  }
}
