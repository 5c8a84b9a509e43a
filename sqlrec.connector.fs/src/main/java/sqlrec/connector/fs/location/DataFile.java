package sqlrec.connector.fs.location;

import static java.util.Objects.requireNonNullElse;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.io.SeekableInputStream;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** One of a table's files, wherever it lies. */
public interface DataFile {
  /** Its whole path, for messages. */
  String name();

  /** The folders between the table's path and the file. */
  List<String> folders();

  long length() throws IOException;

  SeekableInputStream open() throws IOException;

  /** The bytes of a text file, unpacked if its name says so. */
  default InputStream openText() throws IOException {
    InputStream bytes = open();
    try {
      return name().endsWith(".gz") ? new GZIPInputStream(bytes, 1 << 16) : bytes;
    } catch (IOException e) {
      bytes.close();
      throw e;
    }
  }

  static SqlRecException unreadable(String name, Exception failure) {
    if (failure instanceof NoSuchFileException || failure instanceof FileNotFoundException) {
      return new SqlRecException(
          ErrorCode.NOT_FOUND, "cannot read " + name + ": it does not exist", failure);
    }
    String cause =
        switch (failure) {
          case AccessDeniedException _ -> "permission denied";
          // Hadoop adds a link to its wiki, or the server's stack trace.
          default ->
              requireNonNullElse(failure.getMessage(), failure.toString())
                  .replaceFirst("(?s)(; For more details|\\R).*", "");
        };
    return new SqlRecException(ErrorCode.STORE, "cannot read " + name + ": " + cause, failure);
  }
}
