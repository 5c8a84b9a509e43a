package sqlrec.connector.fs.location;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** A file that remembers its first stream, to tell how far the reading has come. */
public final class ReadProgress implements DataFile {
  private final DataFile file;
  private @Nullable SeekableInputStream stream;

  public ReadProgress(DataFile file) {
    this.file = file;
  }

  public double fraction() throws IOException {
    // A pipe has neither length nor position.
    long length = length();
    return stream == null || length == 0 ? 0 : Math.min(1, (double) stream.getPos() / length);
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public List<String> folders() {
    return file.folders();
  }

  @Override
  public long length() throws IOException {
    return file.length();
  }

  @Override
  public SeekableInputStream open() throws IOException {
    SeekableInputStream opened = file.open();
    stream = requireNonNullElse(stream, opened);
    return opened;
  }
}
