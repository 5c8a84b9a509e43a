package sqlrec.frontend.thrift;

import java.util.BitSet;
import java.util.Locale;

/**
 * A pattern of a catalog call, which ignores case. It is JDBC's {@code %}, {@code _} and backslash,
 * and the {@code *} and {@code .*} that HiveServer2 also takes and impyla sends.
 */
record NamePattern(String pattern) {
  /** Never backtracks, so that no pattern takes long. */
  boolean matches(String name) {
    String text = name.toLowerCase(Locale.ROOT);
    String wanted = pattern.toLowerCase(Locale.ROOT);
    BitSet reached = new BitSet();
    reached.set(0);
    int at = 0;
    while (at < wanted.length() && !reached.isEmpty()) {
      boolean isEscaped = wanted.charAt(at) == '\\' && at + 1 < wanted.length();
      if (isEscaped || wanted.startsWith(".*", at)) {
        at++;
      }
      char next = wanted.charAt(at++);
      if (!isEscaped && (next == '%' || next == '*')) {
        reached.set(reached.nextSetBit(0), text.length() + 1);
        continue;
      }
      for (int end = text.length(); end > 0; end--) {
        reached.set(
            end,
            reached.get(end - 1) && (text.charAt(end - 1) == next || (next == '_' && !isEscaped)));
      }
      reached.clear(0);
    }
    return reached.get(text.length());
  }
}
