package sqlrec.udf.json;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.udf.support.Refusals;

/**
 * A path as Hive writes it: {@code $}, then any of {@code .key}, {@code ['key']}, {@code [0]} and
 * {@code [*]}.
 */
public final class JsonPath {
  private static final Pattern STEP =
      Pattern.compile("\\.(?<key>[^.\\[]+)|\\['(?<quoted>[^']*)']|\\[(?<index>\\d{1,9})]|\\[\\*]");

  private sealed interface Step {}

  private record Member(String key) implements Step {}

  private record Element(int index) implements Step {}

  private record EveryElement() implements Step {}

  private final List<Step> steps = new ArrayList<>();

  public JsonPath(String path) {
    if (!path.startsWith("$")) {
      throw malformed(path);
    }
    Matcher matcher = STEP.matcher(path);
    for (int at = 1; at < path.length(); at = matcher.end()) {
      if (!matcher.region(at, path.length()).lookingAt()) {
        throw malformed(path);
      }
      String key = matcher.group("key") != null ? matcher.group("key") : matcher.group("quoted");
      String index = matcher.group("index");
      steps.add(
          key != null
              ? new Member(key)
              : index != null ? new Element(Integer.parseInt(index)) : new EveryElement());
    }
  }

  /**
   * The value at this path in a {@link JsonTree}, or null. {@code [*]} gives a list of the matches.
   */
  public @Nullable Object find(@Nullable Object tree) {
    return find(tree, 0);
  }

  private @Nullable Object find(@Nullable Object value, int step) {
    if (step == steps.size()) {
      return value;
    }
    return switch (steps.get(step)) {
      case Member(String key) ->
          value instanceof Map<?, ?> members ? find(members.get(key), step + 1) : null;
      case Element(int index) ->
          value instanceof List<?> elements && index < elements.size()
              ? find(elements.get(index), step + 1)
              : null;
      case EveryElement() ->
          value instanceof List<?> elements ? findInEach(elements, step + 1) : null;
    };
  }

  private @Nullable List<Object> findInEach(List<?> elements, int step) {
    List<Object> matches = new ArrayList<>();
    for (Object element : elements) {
      Object match = find(element, step);
      if (match != null) {
        matches.add(match);
      }
    }
    return matches.isEmpty() ? null : matches;
  }

  private static SqlRecException malformed(String path) {
    return Refusals.expected("path", "a JSON path such as '$.items[0].id'", path);
  }
}
