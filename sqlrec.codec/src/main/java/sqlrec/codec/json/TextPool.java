package sqlrec.codec.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.jspecify.annotations.Nullable;

/**
 * Recent short strings, so that the rows which repeat a tag share one object: they take less room
 * in a cache, and compare by identity. Threads may race, since strings are immutable.
 */
final class TextPool {
  private static final int SLOTS = 1024;
  private static final int LONGEST = 24;

  private final @Nullable String[] recent = new String[SLOTS];

  /** The text of some ASCII bytes, whose {@link String#hashCode} is given. */
  String of(byte[] bytes, int start, int end, int hash) {
    int slot = (hash ^ (hash >>> 10)) & (SLOTS - 1);
    String known = end - start <= LONGEST ? recent[slot] : null;
    if (known != null && known.length() == end - start && spells(known, bytes, start)) {
      return known;
    }
    String text = new String(bytes, start, end - start, ISO_8859_1);
    if (end - start <= LONGEST) {
      recent[slot] = text;
    }
    return text;
  }

  private static boolean spells(String text, byte[] bytes, int start) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) != bytes[start + i]) {
        return false;
      }
    }
    return true;
  }
}
