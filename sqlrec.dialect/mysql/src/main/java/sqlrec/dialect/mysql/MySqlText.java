package sqlrec.dialect.mysql;

import static sqlrec.api.dialect.OwnFunction.strict;
import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.VARCHAR;

import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.Numerals;
import sqlrec.dialect.common.Patterns;
import sqlrec.dialect.common.Texts;

/** MySQL's functions on text, which mostly ignore case and accents. */
final class MySqlText {
  /** Blanks at the end do not count in comparisons. */
  static final OwnFunction KEY =
      OwnFunction.of(
          "collation_key", VARCHAR, List.of(VARCHAR), 1, cells -> key((String) cells[0]));

  private static final OwnFunction FOLD =
      OwnFunction.of("fold", VARCHAR, List.of(VARCHAR), 1, cells -> fold((String) cells[0]));

  private static final OwnFunction BINARY =
      OwnFunction.of(
          "binary",
          DataType.VARBINARY,
          List.of(VARCHAR),
          1,
          cells -> ByteBuffer.wrap(((String) cells[0]).getBytes(StandardCharsets.UTF_8)));

  private static final OwnFunction ELT =
      new OwnFunction(
          "elt",
          types ->
              new ScalarCall(
                  VARCHAR,
                  IntStream.range(0, Meanings.counted(types, 2, Short.MAX_VALUE).size())
                      .mapToObj(i -> i == 0 ? BIGINT : VARCHAR)
                      .toList(),
                  false,
                  (_, cells) ->
                      cells[0] instanceof Long n && n > 0 && n < cells.length
                          ? cells[n.intValue()]
                          : null));

  private static final OwnFunction FIELD =
      new OwnFunction(
          "field",
          types -> {
            boolean isText =
                Meanings.counted(types, 2, Short.MAX_VALUE).stream()
                    .noneMatch(type -> type.kind().isNumber());
            DataType type = isText ? VARCHAR : types.stream().reduce(BIGINT, Numerals::common);
            return new ScalarCall(
                INTEGER,
                Collections.nCopies(types.size(), type),
                false,
                (_, cells) -> {
                  List<?> keys =
                      Arrays.stream(cells)
                          .map(cell -> cell instanceof String text ? key(text) : cell)
                          .toList();
                  return cells[0] == null
                      ? 0
                      : keys.subList(1, keys.size()).indexOf(keys.getFirst()) + 1;
                });
          });

  private static final OwnFunction STRCMP =
      OwnFunction.of(
          "strcmp",
          INTEGER,
          List.of(VARCHAR, VARCHAR),
          2,
          cells -> Integer.signum(Texts.compare(key((String) cells[0]), key((String) cells[1]))));

  private static final OwnFunction INSERT =
      OwnFunction.of(
          "insert",
          VARCHAR,
          List.of(VARCHAR, BIGINT, BIGINT, VARCHAR),
          4,
          cells -> {
            String text = (String) cells[0];
            long start = (Long) cells[1] - 1;
            long end = (Long) cells[2] < 0 ? Integer.MAX_VALUE : Texts.sum(start, (Long) cells[2]);
            return start < 0 || start >= Texts.length(text)
                ? text
                : Texts.slice(text, 0, start)
                    + cells[3]
                    + Texts.slice(text, end, Integer.MAX_VALUE);
          });

  private static final OwnFunction ASCII =
      OwnFunction.of(
          "ascii",
          INTEGER,
          List.of(VARCHAR),
          1,
          cells ->
              ((String) cells[0]).isEmpty()
                  ? 0
                  : ((String) cells[0]).getBytes(StandardCharsets.UTF_8)[0] & 0xff);

  private static final OwnFunction FORMAT =
      new OwnFunction(
          "format",
          types ->
              strict(
                  VARCHAR,
                  List.of(Meanings.counted(types, 2, 2).getFirst(), BIGINT),
                  cells -> format(cells[0], (Long) cells[1])));

  private static final Pattern REPLACED = Pattern.compile("(?s)\\\\(.?)|\\$");
  private static final OwnFunction REGEXP_REPLACE =
      Patterns.function(
          "regexp_replace",
          VARCHAR,
          List.of(VARCHAR),
          MySqlText::toJava,
          (matcher, cells) -> Patterns.replace(matcher, replacement((String) cells[2]), true));

  private static final OwnFunction PATTERN =
      OwnFunction.of("pattern", VARCHAR, List.of(VARCHAR), 1, cells -> toJava((String) cells[0]));

  private MySqlText() {}

  static void addTo(Meanings meanings) {
    meanings
        .of("=, <>, !=, <, <=, >, >=", MySqlText::comparison)
        .of("<=>", call -> comparison(call.renamed("IS NOT DISTINCT FROM")))
        .of(
            "BETWEEN ASYMMETRIC, NOT BETWEEN ASYMMETRIC",
            call -> hasBinary(call) ? Meanings.each(call, MySqlText::binary) : call)
        .of("IN, NOT IN", MySqlText::in)
        .of("LIKE, NOT LIKE", MySqlText::like)
        .of("RLIKE, REGEXP_LIKE", call -> regexp(call.renamed("REGEXP")))
        .of(MySqlSyntax.NOT_RLIKE, call -> Term.call("NOT", regexp(call.renamed("REGEXP"))))
        .of("REGEXP_INSTR, REGEXP_SUBSTR", MySqlText::regexp)
        .of("INSTR, POSITION", call -> folded(call, 2))
        .of("LOCATE", MySqlText::locate)
        .of("FIND_IN_SET", call -> Texts.FIND_IN_SET.on(folded(call, 2).arguments()))
        .converting(
            "CONCAT, CONCAT_WS, UPPER, LOWER, REVERSE, REPLACE, MD5, SHA1, CHAR_LENGTH, CHARACTER_LENGTH, LISTAGG",
            MySqlTypes::text)
        .of(
            "LEFT, RIGHT, REPEAT, LPAD, RPAD",
            call -> Meanings.first(call, MySqlTypes::text, MySqlTypes::integer, MySqlTypes::text))
        .of(
            "LENGTH, OCTET_LENGTH",
            call -> Meanings.each(call, MySqlText::withoutBinary).renamed("OCTET_LENGTH"))
        .of(
            "SUBSTRING, SUBSTR, MID",
            call ->
                Texts.SUBSTRING_FROM_EITHER_END.on(
                    Meanings.first(call, MySqlTypes::text, MySqlTypes::integer, MySqlTypes::integer)
                        .arguments()))
        .of("SPACE", call -> Term.call("REPEAT", Term.text(" "), call.taking(1, 1).argument(0)))
        .of("TRIM", MySqlText::trim)
        .of(
            "FORMAT",
            call ->
                FORMAT.on(
                    Meanings.first(call, x -> MySqlTypes.number(MySqlArithmetic.unrounded(x)))
                        .arguments()))
        .of("LCASE", call -> Meanings.each(call, MySqlTypes::text).renamed("LOWER"))
        .of("UCASE", call -> Meanings.each(call, MySqlTypes::text).renamed("UPPER"))
        .of("SHA", call -> Meanings.each(call, MySqlTypes::text).renamed("SHA1"))
        .refused("ENCODE, DECODE", "")
        .of(
            "SUBSTRING_INDEX",
            call ->
                Texts.SUBSTRING_INDEX.on(
                    Meanings.first(call, MySqlTypes::text, MySqlTypes::text, MySqlTypes::integer)
                        .arguments()))
        .own(REGEXP_REPLACE)
        .of("ELT", MySqlText::elt)
        .own(FIELD)
        .of("STRCMP", call -> STRCMP.on(Meanings.each(call, MySqlTypes::text).arguments()))
        .of(
            "INSERT",
            call ->
                INSERT.on(
                    Meanings.first(
                            call,
                            MySqlTypes::text,
                            MySqlTypes::integer,
                            MySqlTypes::integer,
                            MySqlTypes::text)
                        .arguments()))
        .of("ASCII", call -> ASCII.on(Meanings.each(call, MySqlText::withoutBinary).arguments()));
  }

  static Term binary(Term term) {
    return isBinary(term) ? term : BINARY.on(MySqlTypes.text(term));
  }

  static boolean isBinary(Term term) {
    return Meanings.argumentsOf(BINARY, term) != null;
  }

  private static Term in(Term.Call call) {
    if (hasBinary(call)) {
      throw Term.refusal("BINARY before IN", "use = and OR");
    }
    return call;
  }

  private static Term like(Term.Call call) {
    if (call.count() > 2
        && !(call.argument(2) instanceof Term.Text(String escape)
            && escape.codePoints().noneMatch(Character::isLetter))) {
      throw Term.refusal("an ESCAPE that is a letter or is computed", "give a sign such as '!'");
    }
    return Texts.like(folded(call, 2));
  }

  /** Nothing is found from a position before the first. */
  private static Term locate(Term.Call call) {
    Term.Call search = folded(call, 2);
    if (call.count() < 3) {
      return search;
    }
    Term start = MySqlTypes.integer(call.taking(3, 3).argument(2));
    return Term.call(
        "IF",
        Term.call("<", start, Term.number(1)),
        Term.number(0),
        search.with(search.argument(0), search.argument(1), start));
  }

  private static Term elt(Term.Call call) {
    List<Term> arguments = new ArrayList<>(Meanings.each(call, MySqlTypes::text).arguments());
    arguments.set(0, MySqlTypes.integer(call.argument(0)));
    return ELT.on(arguments);
  }

  /** A DOUBLE rounds its halves to even, and a zero has no sign. */
  private static String format(Object number, long asked) {
    int places = Math.clamp(asked, 0, 30);
    RoundingMode mode = number instanceof Double ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP;
    return String.format(
        Locale.US, "%,." + places + "f", Numerals.exact(number).setScale(places, mode));
  }

  /** In MariaDB a backslash and a digit name a group, and a dollar is plain. */
  private static String replacement(String written) {
    return REPLACED
        .matcher(written)
        .replaceAll(
            found -> {
              String code = Objects.requireNonNullElse(found.group(1), "$");
              return Matcher.quoteReplacement(
                  code.matches("\\d") ? "$" + code : Matcher.quoteReplacement(code));
            });
  }

  private static Term comparison(Term.Call call) {
    return hasBinary(call) ? Meanings.each(call, MySqlText::binary) : MySqlTypes.comparable(call);
  }

  private static boolean hasBinary(Term.Call call) {
    return call.arguments().stream().anyMatch(MySqlText::isBinary);
  }

  private static Term withoutBinary(Term term) {
    List<Term> inner = Meanings.argumentsOf(BINARY, term);
    return inner == null ? MySqlTypes.text(term) : inner.getFirst();
  }

  /** The call on its first arguments without case and accents, unless one is BINARY. */
  private static Term.Call folded(Term.Call call, int count) {
    List<Term> arguments = new ArrayList<>(call.arguments());
    for (int i = 0; i < Math.min(count, arguments.size()); i++) {
      Term text = withoutBinary(arguments.get(i));
      arguments.set(
          i,
          hasBinary(call)
              ? text
              : text instanceof Term.Text(String value) ? Term.text(fold(value)) : FOLD.on(text));
    }
    return call.with(arguments);
  }

  private static Term regexp(Term.Call call) {
    Term pattern = withoutBinary(call.taking(2, 2).argument(1));
    return call.with(
        withoutBinary(call.argument(0)),
        PATTERN.on(hasBinary(call) ? Term.call("CONCAT", Term.text("(?-i)"), pattern) : pattern));
  }

  private static String toJava(String pattern) {
    return "(?iU)"
        + Patterns.withJavaClasses(pattern.replace("[[:<:]]", "\\b").replace("[[:>:]]", "\\b"));
  }

  /** MySQL trims a whole string where we trim any of its characters. */
  private static Term trim(Term.Call call) {
    if (!(call.argument(1) instanceof Term.Text(String trimmed)) || Texts.length(trimmed) != 1) {
      throw Term.refusal("TRIM of anything but one given character", "use REGEXP_REPLACE");
    }
    return call.with(call.argument(0), call.argument(1), MySqlTypes.text(call.argument(2)));
  }

  private static String key(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return fold(text.substring(0, end));
  }

  /** One character for each, so that positions and wildcards keep their meaning. */
  private static String fold(String text) {
    StringBuilder folded = new StringBuilder(text.length());
    text.codePoints()
        .forEach(point -> folded.appendCodePoint(Character.toUpperCase(withoutAccent(point))));
    return folded.toString();
  }

  private static int withoutAccent(int point) {
    boolean isEuropean =
        (point >= 0xc0 && point < 0x500 && point != 'й' && point != 'Й')
            || (point >= 0x1e00 && point < 0x2000);
    if (point == 'ß') {
      return 's';
    }
    return isEuropean
        ? Normalizer.normalize(Character.toString(point), Normalizer.Form.NFD).codePointAt(0)
        : point;
  }
}
