package sqlrec.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Turns any text into names and tags that Prometheus accepts, since one bad line fails a scrape.
 */
final class Names {
  private static final Pattern ILLEGAL_CHARACTER = Pattern.compile("[^a-zA-Z0-9_]");
  private static final Pattern RESERVED_TAG = Pattern.compile("|[0-9].*|__.*|quantile|le");

  private Names() {}

  static String metric(String name) {
    String legal = ILLEGAL_CHARACTER.matcher(name).replaceAll("_");
    return legal.isEmpty() || Character.isDigit(legal.charAt(0)) ? "_" + legal : legal;
  }

  /** Tags that Prometheus would take for the same series come out equal. */
  static SortedMap<String, String> tags(Map<String, String> given) {
    SortedMap<String, String> tags = new TreeMap<>();
    for (Map.Entry<String, String> tag : new TreeMap<>(given).entrySet()) {
      if (tag.getValue().isEmpty()) {
        continue;
      }
      String name = tagName(tag.getKey());
      String wellFormedValue = new String(tag.getValue().getBytes(UTF_8), UTF_8);
      if (name.equals(tag.getKey()) || !tags.containsKey(name)) {
        tags.put(name, wellFormedValue);
      }
    }
    return tags;
  }

  private static String tagName(String name) {
    String legal = ILLEGAL_CHARACTER.matcher(name).replaceAll("_");
    return RESERVED_TAG.matcher(legal).matches() ? "tag_" + legal : legal;
  }
}
