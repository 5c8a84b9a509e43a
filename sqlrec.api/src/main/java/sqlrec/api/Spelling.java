package sqlrec.api;

import java.util.Arrays;
import java.util.Locale;

/** Suggestions for misspelt names. */
public final class Spelling {
  private Spelling() {}

  /** Text to append to an error: "; did you mean `x`?", or nothing when no known name is close. */
  public static String hint(String name, Iterable<String> known) {
    String wanted = name.toLowerCase(Locale.ROOT);
    String nearest = null;
    int least = Math.min(wanted.length() / 3 + 2, wanted.length());
    for (String candidate : known) {
      if (Math.abs(candidate.length() - wanted.length()) < least && !candidate.equals(name)) {
        int distance = distance(wanted, candidate.toLowerCase(Locale.ROOT));
        if (distance < least) {
          least = distance;
          nearest = candidate;
        }
      }
    }
    return nearest == null ? "" : "; did you mean `" + nearest + "`?";
  }

  private static int distance(String from, String to) {
    int[] costs = new int[to.length() + 1];
    Arrays.setAll(costs, j -> j);
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = costs[0];
      costs[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = costs[j];
        costs[j] = Math.min(replace, Math.min(costs[j], costs[j - 1]) + 1);
      }
    }
    return costs[to.length()];
  }
}
