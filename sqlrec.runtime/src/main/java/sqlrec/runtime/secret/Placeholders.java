package sqlrec.runtime.secret;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts <code>${NAME}</code> in place of each secret in SQL, with a new name each time. */
public final class Placeholders {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([A-Za-z_][A-Za-z0-9_.-]*)}");
  private static final String STRING = "'[^']*+(?:''[^']*+)*+'";

  /** A comment; an option or a variable with its value; a string; or a quoted name. */
  private static final Pattern PIECE =
      Pattern.compile(
          """
          (?xis) (?<comment> -- [^\\r\\n]*+ | /\\* .*? \\*/ )
          | (?<key> %1$s ) \\s*=\\s* (?<value> %1$s )
          | ^ SET \\s+ (?<variable> [^'=]++ ) =\\s*+ (?<setting> %1$s | [^']++ )
          | \\( \\s* SET \\s+ (?<branchVariable> [^'=]++ ) =\\s*+ (?<branchSetting> %1$s | [^')]++ )
          | (?<string> %1$s )
          | `[^`]*+` | "[^"]*+"
          """
              .formatted(STRING));

  private static final Pattern IN_COMMENT =
      Pattern.compile("(?<key>'[\\w.-]++')\\s*=\\s*(?<value>" + STRING + ")");

  private final Set<String> taken = new HashSet<>();
  private final boolean masks;

  public Placeholders() {
    this(false);
  }

  private Placeholders(boolean masks) {
    this.masks = masks;
  }

  /** Puts the same mask in place of every secret, for text that is only shown. */
  public static Placeholders masking() {
    return new Placeholders(true);
  }

  /** The names in a text, be they ours or its author's. */
  public static List<String> in(String text) {
    return PLACEHOLDER.matcher(text).results().map(found -> found.group(1)).distinct().toList();
  }

  public static boolean hasSecret(String option, String value) {
    return !SecretText.replace(option, value, secret -> isSecret(secret) ? "" : secret)
        .equals(value);
  }

  /** One statement without its secrets, whose names begin with the owner's. */
  public String hide(String owner, String statement) {
    return PIECE
        .matcher(statement)
        .replaceAll(piece -> Matcher.quoteReplacement(hide(owner, piece)));
  }

  /** The value of an option or the like, without its secrets. */
  String hideValue(String owner, String key, String value) {
    return SecretText.replace(
        key.strip(), value, secret -> isSecret(secret) ? standIn(owner + "_" + key) : secret);
  }

  private String hide(String owner, MatchResult piece) {
    if (piece.group("comment") != null) {
      // It may hold an option that is no longer used.
      return IN_COMMENT
          .matcher(piece.group())
          .replaceAll(
              option ->
                  Matcher.quoteReplacement(
                      withValueHidden(owner, option, option.group("key"), "value")));
    }
    if (piece.group("value") != null) {
      return withValueHidden(owner, piece, piece.group("key"), "value");
    }
    if (piece.group("setting") != null) {
      return withValueHidden(owner, piece, piece.group("variable"), "setting");
    }
    if (piece.group("branchSetting") != null) {
      return withValueHidden(owner, piece, piece.group("branchVariable"), "branchSetting");
    }
    return piece.group("string") != null
        ? withValueHidden(owner, piece, "url", "string")
        : piece.group();
  }

  /** The value is the end of the piece. */
  private String withValueHidden(String owner, MatchResult piece, String key, String group) {
    String value = piece.group(group);
    String quote = value.startsWith("'") ? "'" : "";
    String hidden =
        hideValue(owner, key, value.substring(quote.length(), value.length() - quote.length()));
    return piece.group().substring(0, piece.start(group) - piece.start()) + quote + hidden + quote;
  }

  private static boolean isSecret(String text) {
    return !text.isEmpty() && !PLACEHOLDER.matcher(text).matches();
  }

  private String standIn(String words) {
    return masks ? SecretText.MASK : "${" + newName(words) + "}";
  }

  private String newName(String words) {
    String stem =
        words
            .toUpperCase(Locale.ROOT)
            .replaceAll("[^A-Z0-9]+", "_")
            .replaceFirst("_$", "")
            .replaceFirst("^(?![A-Z_])", "_");
    String name = stem;
    for (int copy = 2; !taken.add(name); copy++) {
      name = stem + "_" + copy;
    }
    return name;
  }
}
