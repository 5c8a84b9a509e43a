package sqlrec.api;

import java.util.Locale;
import java.util.function.Function;

/**
 * One environment setting.
 *
 * @param fallback the text that applies when the setting is unset or empty
 * @param parser throws {@link IllegalArgumentException} whose message says what is expected
 */
public record Setting<T>(
    String name, String fallback, Function<String, T> parser, String description) {
  public static Setting<String> text(String name, String fallback, String description) {
    return new Setting<>(name, fallback, text -> text, description);
  }

  public static Setting<Boolean> flag(String name, boolean fallback, String description) {
    return new Setting<>(name, Boolean.toString(fallback), Setting::parseFlag, description);
  }

  public static Setting<Integer> number(
      String name, int fallback, int least, int most, String description) {
    return new Setting<>(
        name, Integer.toString(fallback), text -> parseNumber(text, least, most), description);
  }

  /** Reads a value, or throws {@link ErrorCode#BAD_SETTING} naming this setting. */
  public T parse(String text) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING, name + " is '" + text + "': " + e.getMessage(), e);
    }
  }

  private static boolean parseFlag(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new IllegalArgumentException("expected true or false");
    };
  }

  private static int parseNumber(String text, int least, int most) {
    String expected = "expected a whole number from " + least + " to " + most;
    try {
      int number = Integer.parseInt(text.strip());
      if (number < least || number > most) {
        throw new IllegalArgumentException(expected);
      }
      return number;
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(expected, e);
    }
  }
}
