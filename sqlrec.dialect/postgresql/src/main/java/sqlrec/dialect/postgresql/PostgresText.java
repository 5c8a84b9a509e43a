package sqlrec.dialect.postgresql;

import static java.util.Objects.requireNonNull;
import static sqlrec.api.dialect.OwnFunction.strict;
import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.VARCHAR;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.function.ScalarCall;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.Patterns;
import sqlrec.dialect.common.Texts;

/** PostgreSQL's functions on text. */
final class PostgresText {
  private static final Pattern REPLACED = Pattern.compile("(?s)\\\\(.)|[$\\\\]");
  private static final Pattern WORD_EDGE = Pattern.compile("\\\\(.)");

  private static final OwnFunction CONCAT = joining("concat", 0);
  private static final OwnFunction CONCAT_WS = joining("concat_ws", 1);

  private static final OwnFunction SUBSTRING =
      new OwnFunction(
          "substring",
          types ->
              Meanings.counted(types, 2, 3).size() == 2 && types.getLast().equals(VARCHAR)
                  ? Patterns.function(
                          "substring",
                          VARCHAR,
                          List.of(),
                          PostgresText::toJava,
                          (matcher, _) ->
                              matcher.find()
                                  ? matcher.group(Math.min(1, matcher.groupCount()))
                                  : null)
                      .bind(types)
                  : strict(
                      VARCHAR,
                      List.of(VARCHAR, BIGINT, BIGINT).subList(0, types.size()),
                      PostgresText::substring));

  private static final OwnFunction LEFT =
      OwnFunction.of(
          "left",
          VARCHAR,
          List.of(VARCHAR, INTEGER),
          2,
          cells ->
              Texts.slice(
                  (String) cells[0],
                  0,
                  (Integer) cells[1]
                      + ((Integer) cells[1] < 0 ? Texts.length((String) cells[0]) : 0L)));

  private static final OwnFunction RIGHT =
      OwnFunction.of(
          "right",
          VARCHAR,
          List.of(VARCHAR, INTEGER),
          2,
          cells ->
              Texts.slice(
                  (String) cells[0],
                  ((Integer) cells[1] < 0 ? 0L : Texts.length((String) cells[0]))
                      - (Integer) cells[1],
                  Integer.MAX_VALUE));

  private static final OwnFunction SPLIT_PART =
      OwnFunction.of(
          "split_part",
          VARCHAR,
          List.of(VARCHAR, VARCHAR, INTEGER),
          3,
          cells -> {
            List<String> pieces = Texts.pieces((String) cells[0], (String) cells[1]);
            int position = (Integer) cells[2];
            if (position == 0) {
              throw Meanings.badValue("the position must not be zero");
            }
            int index = position < 0 ? pieces.size() + position : position - 1;
            return index >= 0 && index < pieces.size() ? pieces.get(index) : "";
          });

  private static final OwnFunction CHR =
      OwnFunction.of(
          "chr",
          VARCHAR,
          List.of(INTEGER),
          1,
          cells -> {
            if ((Integer) cells[0] <= 0 || (Integer) cells[0] > Character.MAX_CODE_POINT) {
              throw Meanings.badValue("there is no character " + cells[0]);
            }
            return Character.toString((Integer) cells[0]);
          });

  private static final OwnFunction PATTERN =
      OwnFunction.of(
          "pattern",
          VARCHAR,
          List.of(VARCHAR, VARCHAR),
          2,
          cells -> cells[1] + toJava((String) cells[0]));

  private static final OwnFunction REGEXP_REPLACE =
      Patterns.function(
          "regexp_replace",
          VARCHAR,
          List.of(VARCHAR, VARCHAR),
          pattern -> pattern,
          (matcher, cells) ->
              Patterns.replace(
                  matcher, replacement((String) cells[2]), ((String) cells[3]).contains("g")));

  private PostgresText() {}

  static void addTo(Meanings meanings) {
    meanings
        .of("LIKE, NOT LIKE", Texts::like)
        .of(
            "ILIKE, NOT ILIKE",
            call ->
                Texts.like(
                    Meanings.first(call, PostgresText::lower, PostgresText::lower)
                        .renamed(call.name().replace("ILIKE", "LIKE"))))
        .of("~, ~*", PostgresText::matches)
        .of("!~, !~*", call -> Term.call("NOT", matches(call)))
        .of(
            "REGEXP_COUNT, REGEXP_INSTR, REGEXP_SUBSTR",
            call -> call.with(call.taking(2, 2).argument(0), pattern(call.argument(1), "")))
        .of(
            "REGEXP_REPLACE",
            call -> {
              String flags = call.taking(3, 4).count() == 4 ? Meanings.literal(call, 3) : "";
              return REGEXP_REPLACE.on(
                  call.argument(0),
                  pattern(call.argument(1), flags),
                  call.argument(2),
                  Term.text(flags));
            })
        .of("LPAD, RPAD", PostgresText::pad)
        .own(SUBSTRING)
        .own(
            OwnFunction.of(
                "substr", VARCHAR, List.of(VARCHAR, BIGINT, BIGINT), 2, PostgresText::substring))
        .of(
            "SIMILAR TO, NOT SIMILAR TO",
            call ->
                call.count() > 2
                    ? call
                    : call.with(call.argument(0), call.argument(1), Term.text("\\")))
        .renamed("STRPOS", "INSTR")
        .renamed("STARTS_WITH", "STARTSWITH")
        .renamed("GEN_RANDOM_UUID", "UUID")
        .refused(
            "ENCODE, DECODE, SHA224, SHA256, SHA384, SHA512",
            "there is no bytea; use to_base64, hex or sha2")
        .own(CONCAT)
        .own(CONCAT_WS)
        .own(LEFT)
        .own(RIGHT)
        .own(SPLIT_PART)
        .own(CHR);
  }

  /** Ours gives NULL where PostgreSQL pads with nothing or to no length. */
  private static Term pad(Term.Call call) {
    boolean isLeft = call.name().equals("LPAD");
    return OwnFunction.of(
            call.name(),
            VARCHAR,
            List.of(VARCHAR, INTEGER, VARCHAR),
            2,
            cells -> {
              String text = Texts.slice((String) cells[0], 0, (Integer) cells[1]);
              String fill = cells.length > 2 ? (String) cells[2] : " ";
              long missing =
                  fill.isEmpty() ? 0 : Math.max(0, (long) (Integer) cells[1] - Texts.length(text));
              if (missing > 1 << 24) {
                throw new SqlRecException(
                    ErrorCode.LIMIT, "the padding has more than 2^24 characters");
              }
              String padding =
                  missing == 0
                      ? ""
                      : Texts.slice(
                          fill.repeat((int) missing / Texts.length(fill) + 1), 0, missing);
              return isLeft ? padding + text : text + padding;
            })
        .on(call.arguments());
  }

  private static Term lower(Term text) {
    return text instanceof Term.Text(String value)
        ? Term.text(value.toLowerCase(Locale.ROOT))
        : Term.call("LOWER", text);
  }

  private static Term matches(Term.Call call) {
    return Term.call(
        "REGEXP",
        call.argument(0),
        pattern(call.argument(1), call.name().endsWith("*") ? "i" : ""));
  }

  private static Term pattern(Term pattern, String flags) {
    if (!flags.matches("[gi]*")) {
      throw Term.refusal(
          "a regular expression with the flags '" + flags + "'", "there are g and i");
    }
    return PATTERN.on(pattern, Term.text(flags.contains("i") ? "(?iu)" : ""));
  }

  /** In PostgreSQL a dot matches a line break too, and the edge of a word has other letters. */
  private static String toJava(String pattern) {
    return "(?s)"
        + WORD_EDGE
            .matcher(Patterns.withJavaClasses(pattern))
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        switch (escape.group(1)) {
                          case "y" -> "\\b";
                          case "Y" -> "\\B";
                          case "m" -> "\\b(?=\\w)";
                          case "M" -> "\\b(?<=\\w)";
                          case "b" -> "\\x08";
                          default -> escape.group();
                        }));
  }

  private static String replacement(String written) {
    return REPLACED
        .matcher(written)
        .replaceAll(
            found -> {
              String code = Objects.requireNonNullElse(found.group(1), "");
              String java =
                  code.matches("[1-9&]")
                      ? "$" + code.replace('&', '0')
                      : Matcher.quoteReplacement(code.equals("\\") ? code : found.group());
              return Matcher.quoteReplacement(java);
            });
  }

  private static String substring(Object[] cells) {
    long start = Texts.sum((Long) cells[1], -1);
    if (cells.length > 2 && (Long) cells[2] < 0) {
      throw Meanings.badValue("the length must not be negative");
    }
    return Texts.slice(
        (String) cells[0],
        start,
        cells.length > 2 ? Texts.sum(start, (Long) cells[2]) : Integer.MAX_VALUE);
  }

  /** Joins the arguments from {@code first} on that are not NULL, with the one before them. */
  private static OwnFunction joining(String name, int first) {
    return new OwnFunction(
        name,
        types ->
            new ScalarCall(
                VARCHAR,
                Meanings.counted(types, first + 1, Short.MAX_VALUE),
                false,
                (_, cells) ->
                    first == 1 && cells[0] == null
                        ? null
                        : IntStream.range(first, cells.length)
                            .filter(i -> cells[i] != null)
                            .mapToObj(
                                i -> PostgresTypes.output(requireNonNull(cells[i]), types.get(i)))
                            .collect(
                                Collectors.joining(first == 0 ? "" : String.valueOf(cells[0])))));
  }
}
