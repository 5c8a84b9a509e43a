package sqlrec.connector.fs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.FilePath;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.connector.fs.format.CsvOutput;
import sqlrec.connector.fs.format.JsonOutput;
import sqlrec.connector.fs.format.TextOutput;
import sqlrec.connector.fs.location.DataFile;
import sqlrec.connector.fs.location.Location;
import sqlrec.connector.fs.parquet.ParquetOutput;

/** What paths have in common on every file system: patterns, formats, and whole files only. */
abstract sealed class AnyPath implements FilePath permits LocalPath, HdfsPath {
  /** Fills a new file, and leaves the stream open. */
  @FunctionalInterface
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  @Override
  public abstract AnyPath child(String name);

  /** Null at the root. */
  abstract @Nullable AnyPath parent();

  abstract Location files();

  /** Writes a new file, and any folders that it needs. */
  abstract void create(Content content) throws IOException;

  /** In one step, and in place of any file there. */
  abstract void moveTo(AnyPath target) throws IOException;

  final String name() {
    return location().substring(location().lastIndexOf('/') + 1);
  }

  @Override
  public final List<FilePath> matches() {
    return List.copyOf(Glob.matches(this));
  }

  @Override
  public final Optional<String> readText() {
    if (!exists()) {
      return Optional.empty();
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    copyTo(bytes);
    return Optional.of(bytes.toString(UTF_8));
  }

  @Override
  public final void writeText(String text) {
    replace(out -> out.write(text.getBytes(UTF_8)));
  }

  @Override
  public final void readRows(Schema schema, Map<String, String> options, Consumer<Batch> batches) {
    List<AnyPath> matches = Glob.matches(this);
    if (matches.isEmpty()) {
      throw DataFile.unreadable(location(), new NoSuchFileException(location()));
    }
    FileFormats formats = new FileFormats(options);
    for (int index = 0; index < matches.size(); index++) {
      int done = index;
      AnyPath match = matches.get(index);
      new FileScan(Glob.filesOf(match, this), formats.reader(), formats.times(), schema)
          .read(
              batch ->
                  batches.accept(
                      new Batch(
                          batch.rows(),
                          batch.place(),
                          (done + batch.fraction()) / matches.size())));
    }
  }

  @Override
  public final void writeRows(
      Schema schema, Map<String, String> options, boolean append, Consumer<Consumer<Table>> rows) {
    FileFormats formats = new FileFormats(options);
    FileFormats.Kind kind = formats.kindOf(name());
    boolean continues = append && exists();
    if (kind == FileFormats.Kind.PARQUET) {
      if (continues) {
        throw new SqlRecException(
            ErrorCode.UNSUPPORTED,
            "rows cannot be added to the Parquet file " + location() + "; append to a folder");
      }
      replace(out -> new ParquetOutput(location(), schema).writeTo(out, rows));
      return;
    }
    TextOutput text =
        kind == FileFormats.Kind.CSV
            ? new CsvOutput(schema, formats.csv())
            : new JsonOutput(schema);
    replace(new TextFile(this, text, continues, rows));
  }

  /** Copies this file's bytes, unpacked if its name says so. */
  final void copyTo(OutputStream out) {
    files()
        .withFiles(
            files -> {
              try (InputStream in = files.getFirst().openText()) {
                in.transferTo(out);
              } catch (IOException e) {
                throw DataFile.unreadable(location(), e);
              }
            });
  }

  final SqlRecException cannot(String verb, IOException failure) {
    String cause = failure.toString().lines().findFirst().orElse("");
    return new SqlRecException(
        ErrorCode.STORE, "cannot " + verb + " " + location() + ": " + cause, failure);
  }

  /** Writes under a hidden name until the file is whole. */
  final void replace(Content content) {
    AnyPath unfinished =
        requireNonNullElse(parent(), this).child("." + UUID.randomUUID() + ".part");
    try {
      unfinished.create(content);
      unfinished.moveTo(this);
    } catch (IOException e) {
      throw unfinished.discard(cannot("write", e));
    } catch (UncheckedIOException e) {
      throw unfinished.discard(cannot("write", requireNonNull(e.getCause())));
    } catch (RuntimeException e) {
      throw unfinished.discard(e);
    }
  }

  private RuntimeException discard(RuntimeException cause) {
    // Hadoop does nothing for an interrupted thread.
    boolean wasInterrupted = Thread.interrupted();
    try {
      delete();
    } catch (SqlRecException failure) {
      cause.addSuppressed(failure);
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
    return cause;
  }
}
