package sqlrec.codec.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Many small stored values in one array, each followed by a line break, so that one parser can read
 * them all. For one thread at a time.
 */
public final class Documents {
  /** Room after the last document, so that a whole word can be read from any place in it. */
  static final int SLACK = Long.BYTES;

  private byte[] bytes;
  private int[] ends;
  private int size;

  public Documents(int expectedCount, int expectedBytes) {
    this.bytes = new byte[expectedBytes];
    this.ends = new int[expectedCount];
  }

  /** Takes the arrays over. The bytes end in {@link #SLACK}. */
  Documents(byte[] bytes, int[] ends) {
    this.bytes = bytes;
    this.ends = ends;
    this.size = ends.length;
  }

  /** Copies the buffer's remaining bytes, leaving its position alone. */
  public void add(ByteBuffer document) {
    int start = start(size);
    int end = Math.addExact(start, document.remaining());
    if (end >= bytes.length - SLACK) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(end, 1 + SLACK), bytes.length * 2));
    }
    if (size == ends.length) {
      ends = Arrays.copyOf(ends, size * 2 + 1);
    }
    document.get(document.position(), bytes, start, end - start);
    bytes[end] = '\n';
    ends[size++] = end;
  }

  public int size() {
    return size;
  }

  public int byteCount() {
    return start(size);
  }

  /** A copy of one document. */
  public byte[] bytes(int index) {
    return Arrays.copyOfRange(bytes, start(index), ends[index]);
  }

  public String text(int index) {
    return new String(bytes, start(index), ends[index] - start(index), UTF_8);
  }

  /** A parser of the documents from {@code first} up to, not including, {@code limit}. */
  JsonParser parser(int first, int limit) throws IOException {
    return Json.parser(bytes, start(first), ends[limit - 1] - start(first));
  }

  /** The backing array, to be read only. */
  byte[] array() {
    return bytes;
  }

  int start(int index) {
    return index == 0 ? 0 : ends[index - 1] + 1;
  }

  int end(int index) {
    return ends[index];
  }
}
