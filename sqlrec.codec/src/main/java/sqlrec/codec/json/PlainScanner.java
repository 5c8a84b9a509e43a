package sqlrec.codec.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import sqlrec.api.table.TypeKind;

/**
 * Takes plainly written values from JSON text. Every loop ends at the line break that follows each
 * of the {@link Documents}. After any other value, {@link #isPlain} is false for good.
 */
final class PlainScanner {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final Literal NULL = Literal.of("null");
  private static final Literal TRUE = Literal.of("true");
  private static final Literal FALSE = Literal.of("false");
  private static final long[] WHOLE_POWERS_OF_TEN = {
    1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000
  };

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

  /** Text with no line break, as words of eight bytes; the mask covers those of the last. */
  record Literal(long[] words, long lastMask, int length) {
    static Literal of(String text) {
      byte[] bytes = text.getBytes(UTF_8);
      long[] words = new long[Math.ceilDiv(bytes.length, Long.BYTES)];
      ByteBuffer.wrap(Arrays.copyOf(bytes, words.length * Long.BYTES))
          .order(ByteOrder.LITTLE_ENDIAN)
          .asLongBuffer()
          .get(words);
      return new Literal(words, -1L >>> (-bytes.length * Byte.SIZE), bytes.length);
    }
  }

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

  /** Takes a space after it too, as many writers put one after a colon. */
  boolean take(Literal literal) {
    long[] words = literal.words();
    int place = at;
    for (int i = 0; i < words.length - 1; i++, place += Long.BYTES) {
      if (wordAt(place) != words[i]) {
        return false;
      }
    }
    if ((wordAt(place) & literal.lastMask()) != words[words.length - 1]) {
      return false;
    }
    at += literal.length();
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
    int negative = takeSign();
    long value = wholePart() * (1 - 2 * negative);
    plain &=
        kind == TypeKind.BIGINT
            || kind == TypeKind.TIMESTAMP
            || (kind == TypeKind.INTEGER && value == (int) value);
    return value;
  }

  double real(TypeKind kind) {
    int start = at;
    int negative = takeSign();
    long digits = wholePart();
    int scale = 0;
    if (take('.')) {
      int fraction = at;
      digits = digits(digits);
      scale = at - fraction;
      plain &= scale > 0;
    }
    double value;
    if (at - start - negative > EXACT_DIGITS || (bytes[at] | ' ') == 'e') {
      value = longReal(start, scale > 0);
    } else {
      // An integer has no negative zero.
      value =
          scale == 0 && digits == 0
              ? 0
              : (double) digits / POWERS_OF_TEN[scale] * (1 - 2 * negative);
    }
    value = kind == TypeKind.FLOAT ? (double) (float) value : value;
    plain &= Double.isFinite(value);
    return value;
  }

  /** Takes any exponent, and leaves the rounding to the parser's own routine. */
  private double longReal(int start, boolean hasFraction) {
    boolean scientific = take('E') || take('e');
    if (scientific) {
      boolean _ = take('-') || take('+');
      int exponent = at;
      digits(0);
      plain &= at > exponent;
    }
    plain &= (scientific || hasFraction) && at - start <= LONGEST_NUMBER;
    return plain
        ? NumberInput.parseDouble(new String(bytes, start, at - start, ISO_8859_1), true)
        : 0;
  }

  /** Gives 1 for a minus sign and 0 for none, without a branch. */
  private int takeSign() {
    int negative = (((bytes[at] & 0xFF) ^ '-') - 1) >>> 31;
    at += negative;
    return negative;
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
    if (count == 0 || count > MOST_DIGITS || value < 0 || (count > 1 && bytes[start] == '0')) {
      plain = false;
    }
    return value;
  }

  /** Appends the digits that come next to a number. */
  private long digits(long before) {
    long value = before;
    int count;
    do {
      // Eight at a time: the length of a number is a branch that cannot be predicted.
      long word = wordAt(at) ^ 0x3030303030303030L;
      count =
          Long.numberOfTrailingZeros(((word + 0x7676767676767676L) | word) & 0x8080808080808080L)
              >>> 3;
      value = value * WHOLE_POWERS_OF_TEN[count] + (count == 0 ? 0 : combine(word << (-count * 8)));
      at += count;
    } while (count == Long.BYTES);
    return value;
  }

  /** The number that eight digits spell, each in a byte, the first in the lowest. */
  private static long combine(long digits) {
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }

  private long wordAt(int place) {
    return (long) WORDS.get(bytes, place);
  }
}
