package sqlrec.connector.fs;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Table;
import sqlrec.connector.fs.format.TextOutput;

/**
 * The content of a CSV or JSON file, packed if its name says so.
 *
 * @param continues whether the file's present lines come first
 */
record TextFile(AnyPath file, TextOutput format, boolean continues, Consumer<Consumer<Table>> rows)
    implements AnyPath.Content {

  @Override
  public void writeTo(OutputStream bytes) throws IOException {
    GZIPOutputStream packed = file.name().endsWith(".gz") ? new GZIPOutputStream(bytes) : null;
    // An encoder, unlike a charset, reports text that it cannot write.
    Writer out =
        new BufferedWriter(
            new OutputStreamWriter(packed == null ? bytes : packed, format.charset().newEncoder()));
    if (!continues || !copyOldLines(out)) {
      out.write(format.header());
    }
    rows.accept(batch -> write(batch, out));
    out.flush();
    if (packed != null) {
      packed.finish();
    }
  }

  private void write(Table batch, Writer out) {
    try {
      for (int row = 0; row < batch.rowCount(); row++) {
        out.write(format.line(batch, row));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** False if the file is empty. */
  private boolean copyOldLines(Writer out) {
    boolean[] hasLines = {false};
    file.files()
        .withFiles(
            files -> {
              try (BufferedReader in =
                  new BufferedReader(
                      new InputStreamReader(
                          files.getFirst().openText(), format.charset().newDecoder()))) {
                hasLines[0] = copy(in, out);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    return hasLines[0];
  }

  private boolean copy(BufferedReader in, Writer out) throws IOException {
    String first = in.readLine();
    if (first == null) {
      return false;
    }
    if (!format.header().isEmpty() && !format.header().equalsIgnoreCase(first + "\n")) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          "cannot append to %s: its first line is not the header %s"
              .formatted(file.location(), format.header().strip()));
    }
    out.write(first + "\n");
    char last = '\n';
    char[] buffer = new char[1 << 13];
    for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
      out.write(buffer, 0, count);
      last = buffer[count - 1];
    }
    out.write(last == '\n' ? "" : "\n");
    return true;
  }
}
