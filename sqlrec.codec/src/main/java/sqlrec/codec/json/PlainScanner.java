package sqlrec.codec.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.Arrays;
import sqlrec.api.table.TypeKind;

/**
 * Takes plainly written values from JSON text. Every loop ends at the line break that follows each
 * of the {@link Documents}. After any other value, {@link #isPlain} is false for good.
 */
final class PlainScanner {
  private static final byte[] NULL = {'n', 'u', 'l', 'l'};
  private static final byte[] TRUE = {'t', 'r', 'u', 'e'};
  private static final byte[] FALSE = {'f', 'a', 'l', 's', 'e'};

  /** So many digits, and the powers of ten up to there, are exact in a double. */
  private static final int EXACT_DIGITS = 15;

  private static final double[] POWERS_OF_TEN = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
  };
  private static final int MOST_DIGITS = 19;
  private static final int LONGEST_NUMBER = 64;
  private static final int LONGEST_TEXT = 1 << 16;

  private final byte[] bytes;
  private final TextPool pool;
  private int at;
  private boolean plain = true;

  PlainScanner(byte[] bytes, TextPool pool) {
    this.bytes = bytes;
    this.pool = pool;
  }

  void moveTo(int position) {
    at = position;
  }

  int position() {
    return at;
  }

  boolean isPlain() {
    return plain;
  }

  void giveUp() {
    plain = false;
  }

  boolean isAt(char symbol) {
    return bytes[at] == symbol;
  }

  boolean take(char symbol) {
    if (!isAt(symbol)) {
      return false;
    }
    at++;
    return true;
  }

  void expect(char symbol) {
    plain &= take(symbol);
  }

  /** Takes a space after the word too, as many writers put one after a colon. */
  boolean take(byte[] word) {
    int end = at + word.length;
    if (end >= bytes.length || !Arrays.equals(bytes, at, end, word, 0, word.length)) {
      return false;
    }
    at = end;
    take(' ');
    return true;
  }

  boolean takeComma() {
    if (!take(',')) {
      return false;
    }
    take(' ');
    return true;
  }

  boolean takeNull() {
    return isAt('n') && take(NULL);
  }

  /** A cell of a kind that is stored as a long. */
  long whole(TypeKind kind) {
    if (kind == TypeKind.BOOLEAN) {
      boolean value = take(TRUE);
      plain &= value || take(FALSE);
      return value ? 1 : 0;
    }
    boolean negative = take('-');
    long magnitude = wholePart();
    long value = negative ? -magnitude : magnitude;
    plain &=
        kind == TypeKind.BIGINT
            || kind == TypeKind.TIMESTAMP
            || (kind == TypeKind.INTEGER && value == (int) value);
    return value;
  }

  double real(TypeKind kind) {
    int start = at;
    boolean negative = take('-');
    long digits = wholePart();
    int count = at - start - (negative ? 1 : 0);
    int scale = 0;
    if (take('.')) {
      int fraction = at;
      digits = digits(digits);
      scale = at - fraction;
      plain &= scale > 0;
    }
    boolean scientific = take('E') || take('e');
    if (scientific) {
      boolean _ = take('-') || take('+');
      int exponent = at;
      digits(0);
      plain &= at > exponent;
    }
    double value;
    if (!scientific && count + scale <= EXACT_DIGITS) {
      // An integer has no negative zero.
      value = (scale == 0 && digits == 0) || !negative ? 1 : -1;
      value *= (double) digits / POWERS_OF_TEN[scale];
    } else {
      plain &= (scientific || scale > 0) && at - start <= LONGEST_NUMBER;
      value =
          plain
              ? NumberInput.parseDouble(new String(bytes, start, at - start, ISO_8859_1), true)
              : 0;
    }
    value = kind == TypeKind.FLOAT ? (double) (float) value : value;
    plain &= Double.isFinite(value);
    return value;
  }

  String text() {
    expect('"');
    int start = at;
    int end = start;
    int hash = 0;
    // Bytes beyond ASCII are negative.
    for (byte next = bytes[end]; next >= ' ' && next != '"' && next != '\\'; next = bytes[++end]) {
      hash = 31 * hash + next;
    }
    at = end;
    expect('"');
    plain &= end - start <= LONGEST_TEXT;
    return pool.of(bytes, start, end, hash);
  }

  private long wholePart() {
    int start = at;
    long value = digits(0);
    int count = at - start;
    plain &= count == 1 || (count > 1 && count <= MOST_DIGITS && bytes[start] != '0' && value > 0);
    return value;
  }

  /** Appends the digits that come next to a number. */
  private long digits(long before) {
    long value = before;
    int end = at;
    for (int digit = bytes[end] - '0'; digit >= 0 && digit <= 9; digit = bytes[++end] - '0') {
      value = value * 10 + digit;
    }
    at = end;
    return value;
  }
}
