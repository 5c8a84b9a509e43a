package sqlrec.udf.scalar;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.udf.support.Refusals;

/** Cuts URLs up as they occur in logs, where {@link java.net.URI} would refuse a space or a bar. */
final class UrlParts {
  private static final Pattern URL =
      Pattern.compile(
          "(?<scheme>[A-Za-z][A-Za-z0-9+.-]*+):"
              + "(?://(?<authority>(?:(?<user>[^/?#]*)@)?(?<host>\\[[^\\]/?#]*+]|[^:/?#]*+)[^/?#]*+))?"
              + "(?<file>(?<path>[^?#]*+)(?:\\?(?<query>[^#]*+))?)(?:#(?<fragment>.*))?",
          Pattern.DOTALL);

  private UrlParts() {}

  /** Null if the text is not a URL or lacks the part. */
  static @Nullable String part(String url, String part) {
    String group =
        switch (part.toUpperCase(Locale.ROOT)) {
          case "PROTOCOL" -> "scheme";
          case "AUTHORITY" -> "authority";
          case "USERINFO" -> "user";
          case "HOST" -> "host";
          case "FILE" -> "file";
          case "PATH" -> "path";
          case "QUERY" -> "query";
          case "REF" -> "fragment";
          default ->
              throw Refusals.expected(
                  "part", "PROTOCOL, AUTHORITY, USERINFO, HOST, FILE, PATH, QUERY or REF", part);
        };
    Matcher matcher = URL.matcher(url.strip());
    return matcher.matches() ? matcher.group(group) : null;
  }

  static @Nullable String parameter(String url, String part, String key) {
    String query = part(url, part);
    if (query != null && part.equalsIgnoreCase("QUERY")) {
      String prefix = key + "=";
      for (String pair : query.split("&")) {
        if (pair.startsWith(prefix)) {
          return pair.substring(prefix.length());
        }
      }
    }
    return null;
  }
}
