package sqlrec.dialect.hive;

import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.DATE;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.TIMESTAMP;
import static sqlrec.api.table.DataType.VARCHAR;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.Patterns;
import sqlrec.dialect.common.Texts;

/** Hive's functions on text. */
final class HiveText {
  private static final OwnFunction CONCAT_WS =
      new OwnFunction(
          "concat_ws",
          types ->
              new ScalarCall(
                  VARCHAR,
                  Meanings.counted(types, 2, Short.MAX_VALUE).stream()
                      .map(
                          type -> type.kind() == TypeKind.ARRAY ? DataType.array(VARCHAR) : VARCHAR)
                      .toList(),
                  false,
                  (_, cells) ->
                      cells[0] == null
                          ? null
                          : Arrays.stream(cells, 1, cells.length)
                              .filter(Objects::nonNull)
                              .map(cell -> joined(cell, (String) cells[0]))
                              .collect(Collectors.joining((String) cells[0]))));

  private static final OwnFunction SPLIT =
      Patterns.function(
          "split",
          DataType.array(VARCHAR),
          List.of(),
          pattern -> pattern,
          (matcher, cells) -> {
            String text = (String) cells[0];
            List<String> pieces = new ArrayList<>();
            int start = 0;
            while (matcher.find()) {
              if (matcher.end() > 0) {
                pieces.add(text.substring(start, matcher.start()));
                start = matcher.end();
              }
            }
            pieces.add(text.substring(start));
            return pieces;
          });

  private static final OwnFunction REGEXP_EXTRACT =
      Patterns.function(
          "regexp_extract",
          VARCHAR,
          List.of(INTEGER),
          pattern -> pattern,
          (matcher, cells) -> matcher.find() ? matcher.group((Integer) cells[2]) : "");

  private static final OwnFunction REGEXP_REPLACE =
      Patterns.function(
          "regexp_replace",
          VARCHAR,
          List.of(VARCHAR),
          pattern -> pattern,
          (matcher, cells) -> Patterns.replace(matcher, (String) cells[2], true));

  private static final OwnFunction ZERO_AS_ONE =
      OwnFunction.of(
          "start", BIGINT, List.of(BIGINT), 1, cells -> (Long) cells[0] == 0 ? 1L : cells[0]);

  private static final OwnFunction TEXT_OR_ARRAY =
      Meanings.byType(
          "text_or_array",
          type ->
              type.kind() == TypeKind.ARRAY
                  ? OwnFunction.cast(type)
                  : HiveTypes.TEXT.bind(List.of(type)));

  private static final OwnFunction LENGTH =
      Meanings.byType(
          "length",
          type ->
              type.equals(DataType.VARBINARY)
                  ? OwnFunction.strict(
                      INTEGER, List.of(type), cells -> ((ByteBuffer) cells[0]).remaining())
                  : OwnFunction.strict(
                      INTEGER, List.of(VARCHAR), cells -> Texts.length((String) cells[0])));

  private static final OwnFunction TEXT_OR_BYTES =
      Meanings.byType(
          "text_or_bytes",
          type ->
              type.equals(DataType.VARBINARY)
                  ? OwnFunction.cast(type)
                  : HiveTypes.TEXT.bind(List.of(type)));

  private static final Pattern WORD = Pattern.compile("(\\S)(\\S*)");
  private static final OwnFunction INITCAP =
      OwnFunction.of(
          "initcap",
          VARCHAR,
          List.of(VARCHAR),
          1,
          cells ->
              WORD.matcher((String) cells[0])
                  .replaceAll(
                      word ->
                          Matcher.quoteReplacement(
                              word.group(1).toUpperCase(Locale.ROOT)
                                  + word.group(2).toLowerCase(Locale.ROOT))));

  private static final OwnFunction FIND_IN_SET =
      OwnFunction.of(
          "find_in_set",
          INTEGER,
          List.of(VARCHAR, VARCHAR),
          2,
          cells -> Texts.pieces((String) cells[1], ",").indexOf((String) cells[0]) + 1);

  /** Before anything but a wildcard, a backslash stands for itself. */
  private static final Pattern PLAIN_BACKSLASH = Pattern.compile("\\\\(?![%_])");

  private static final OwnFunction ESCAPED =
      OwnFunction.of("escaped", VARCHAR, List.of(VARCHAR), 1, cells -> escaped((String) cells[0]));

  private static final OwnFunction JSON_PATH =
      OwnFunction.of(
          "json_path", VARCHAR, List.of(VARCHAR), 1, cells -> withoutWildcard((String) cells[0]));

  /** Ours would write a time as a count since 1970. */
  private static final OwnFunction WITHOUT_TIMES =
      Meanings.byType(
          "to_json",
          type -> {
            if (hasTime(type)) {
              throw Term.refusal("TO_JSON of a date or a timestamp", "cast it to a string");
            }
            return OwnFunction.cast(type);
          });

  private HiveText() {}

  static void addTo(Meanings meanings) {
    meanings
        .of("||, CONCAT", call -> Meanings.each(call, HiveTypes.TEXT::on).renamed("CONCAT"))
        .of("LIKE, NOT LIKE", HiveText::like)
        .converting("UPPER, LOWER, REPLACE, INSTR", HiveTypes.TEXT::on)
        .of("LPAD, RPAD, LEFT, RIGHT", call -> Meanings.first(call, HiveTypes.TEXT::on))
        .of("LENGTH", call -> LENGTH.on(Meanings.each(call, TEXT_OR_BYTES::on).arguments()))
        .of("LOCATE", HiveText::locate)
        .of(
            "GET_JSON_OBJECT",
            call ->
                Meanings.first(
                    call,
                    json -> json,
                    path ->
                        path instanceof Term.Text(String text)
                            ? Term.text(withoutWildcard(text))
                            : JSON_PATH.on(path)))
        .renamed("RLIKE", "REGEXP")
        .of("!~", call -> Term.call("NOT", call.renamed("REGEXP")))
        .of(
            "SUBSTR, SUBSTRING",
            call ->
                Texts.SUBSTRING_FROM_EITHER_END.on(
                    Meanings.first(call, HiveTypes.TEXT::on, ZERO_AS_ONE::on).arguments()))
        .of(
            "REGEXP_EXTRACT",
            call ->
                REGEXP_EXTRACT.on(
                    HiveTypes.TEXT.on(call.taking(2, 3).argument(0)),
                    call.argument(1),
                    call.count() > 2 ? call.argument(2) : Term.number(1)))
        .of(
            "STR_TO_MAP",
            call ->
                call.with(
                    call.taking(1, 3).argument(0),
                    call.count() > 1 ? call.argument(1) : Term.text(","),
                    call.count() > 2 ? call.argument(2) : Term.text(":")))
        .of("SPACE", call -> Term.call("REPEAT", Term.text(" "), call.taking(1, 1).argument(0)))
        .of("LCASE", call -> Meanings.each(call, HiveTypes.TEXT::on).renamed("LOWER"))
        .of("UCASE", call -> Meanings.each(call, HiveTypes.TEXT::on).renamed("UPPER"))
        .renamed("SHA", "SHA1")
        .of("TO_JSON", call -> Meanings.first(call, WITHOUT_TIMES::on).renamed("JSON_STRING"))
        .of("CONCAT_WS", call -> CONCAT_WS.on(Meanings.each(call, TEXT_OR_ARRAY::on).arguments()))
        .of("SPLIT", onText(SPLIT))
        .of("REGEXP_REPLACE", onText(REGEXP_REPLACE))
        .of("SUBSTRING_INDEX", onText(Texts.SUBSTRING_INDEX))
        .own(INITCAP)
        .own(FIND_IN_SET);
  }

  private static Function<Term.Call, Term> onText(OwnFunction function) {
    return call -> function.on(Meanings.first(call, HiveTypes.TEXT::on).arguments());
  }

  /** An array is one piece, even if it is empty, and spells its NULLs. */
  private static String joined(Object cell, String separator) {
    return cell instanceof List<?> list
        ? list.stream().map(String::valueOf).collect(Collectors.joining(separator))
        : (String) cell;
  }

  private static Term like(Term.Call call) {
    if (call.count() > 2) {
      return call;
    }
    Term pattern = call.argument(1);
    return Texts.like(
        call.with(
            call.argument(0),
            pattern instanceof Term.Text(String text)
                ? Term.text(escaped(text))
                : ESCAPED.on(pattern)));
  }

  private static String escaped(String pattern) {
    return PLAIN_BACKSLASH.matcher(pattern).replaceAll("$0$0");
  }

  /** Nothing is found from before the first position, and NULL text still gives NULL. */
  private static Term locate(Term.Call call) {
    return call.count() == 3
        ? Term.call(
            "IF",
            Term.call(">", call.argument(2), Term.number(0)),
            call,
            Term.call("*", Term.call("LOCATE", call.argument(0), call.argument(1)), Term.number(0)))
        : call;
  }

  /** Hive gives one match bare and several as an array, where ours always gives an array. */
  private static String withoutWildcard(String path) {
    if (path.contains("*")) {
      throw Term.refusal("* in a JSON path", "give an index");
    }
    return path;
  }

  private static boolean hasTime(DataType type) {
    return type.equals(DATE)
        || type.equals(TIMESTAMP)
        || type.parts().stream().anyMatch(part -> hasTime(part.type()));
  }
}
