package sqlrec.catalog.database;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.h2.api.ErrorCode.DATABASE_ALREADY_OPEN_1;
import static org.h2.api.ErrorCode.DATABASE_IS_READ_ONLY;
import static org.h2.api.ErrorCode.FILE_CORRUPTED_1;
import static org.h2.api.ErrorCode.FILE_VERSION_ERROR_1;
import static org.h2.api.ErrorCode.IO_EXCEPTION_1;
import static org.h2.api.ErrorCode.IO_EXCEPTION_2;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.codec.disk.Disk;
import sqlrec.codec.disk.FileAttributes;

/** All that is particular to H2: where its file is, how it is opened and synced, and its errors. */
final class H2File {
  /** No shutdown hook, no trace file with users' SQL, and every commit written at once. */
  private static final String OPTIONS = ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;WRITE_DELAY=0";

  private static final String LABEL = "format";
  private static final String IN_USE =
      "is in use by another process; if that is a server, `sqlrec sql --url` and `dump --url` reach it;"
          + " else stop it, or set SQLREC_DATA_DIR to another folder";

  private final Path folder;

  H2File(Path dataFolder) {
    folder = dataFolder.toAbsolutePath().resolve("catalog");
    // H2's URL has no way to escape these.
    if (folder.toString().contains(";")
        || (folder.toString().contains("\\") && File.separatorChar != '\\')) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING,
          "SQLREC_DATA_DIR is '"
              + folder.getParent()
              + "': the catalog cannot be kept under a path with a semicolon or a backslash");
    }
  }

  /**
   * The format that a file beside the database states, or 0. H2 changes a file that it opens, so
   * this is how a newer catalog is recognised and left as it is.
   */
  int labelledFormat() {
    Path label = folder.resolve(LABEL);
    try {
      String text = Files.exists(label) ? Files.readString(label).strip() : "";
      return text.isEmpty() ? 0 : Integer.parseInt(text);
    } catch (IOException | NumberFormatException e) {
      throw failure("has a file `" + LABEL + "` that cannot be read as a number", e);
    }
  }

  /** It also makes the database's own file last, if that is new. */
  void label(int format) {
    try {
      if (labelledFormat() != format) {
        Path written = Files.writeString(folder.resolve(LABEL + ".tmp"), format + "\n");
        Disk.replace(folder.resolve(LABEL), written);
      }
    } catch (IOException e) {
      throw failure("cannot be written: " + describe(e), e);
    }
  }

  /** Keeps other processes out until the channel is closed. H2's own lock ends with a failure. */
  FileChannel lock() {
    createFolder();
    try {
      FileChannel channel = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
      boolean isLocked = false;
      try {
        isLocked = channel.tryLock() != null;
      } finally {
        if (!isLocked) {
          channel.close();
        }
      }
      if (!isLocked) {
        throw failure(IN_USE, null);
      }
      return channel;
    } catch (OverlappingFileLockException heldInThisProcess) {
      throw failure(IN_USE, heldInThisProcess);
    } catch (IOException e) {
      throw failure("cannot be used: " + describe(e), e);
    }
  }

  /** For its owner alone, since table options hold passwords. */
  private void createFolder() {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
        FileAttributes.restrictToOwner(folder);
      }
    } catch (IOException e) {
      throw failure("cannot be created: " + describe(e), e);
    }
  }

  DataSource dataSource() {
    createFolder();
    JdbcDataSource source = new JdbcDataSource();
    // Without "retry", interrupting the calling thread would close the file for good.
    source.setURL("jdbc:h2:file:retry:" + folder.resolve("definitions") + OPTIONS);
    return source;
  }

  /** Forces what is committed onto the disk. */
  void sync(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("CHECKPOINT SYNC");
    }
  }

  /** One line for a failure of H2, whose own messages quote SQL and name Java classes. */
  SqlRecException explain(Exception failure) {
    String reason = "failed";
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SqlRecException known) {
        return known;
      }
      if (cause instanceof FileSystemException refusal) {
        return failure("cannot be used: " + describe(refusal), failure);
      }
      if (cause instanceof MVStoreException refusal
          && refusal.getErrorCode() == DataUtils.ERROR_WRITING_FAILED) {
        return failure("cannot be written: " + SqlRecException.from(refusal).reason(), failure);
      }
      if (cause instanceof SQLException sql) {
        reason =
            switch (sql.getErrorCode()) {
              case DATABASE_ALREADY_OPEN_1 -> IN_USE;
              case FILE_CORRUPTED_1, FILE_VERSION_ERROR_1 ->
                  "is damaged, or was written by a newer SQLRec";
              case DATABASE_IS_READ_ONLY -> "is read-only";
              case IO_EXCEPTION_1, IO_EXCEPTION_2 ->
                  "cannot be read or written; it is damaged, or its disk is full";
              default -> "failed with H2 error " + sql.getErrorCode();
            };
      }
    }
    return failure(reason, failure);
  }

  SqlRecException failure(String reason, @Nullable Throwable cause) {
    return new SqlRecException(ErrorCode.STORE, "the catalog in " + folder + " " + reason, cause);
  }

  private static String describe(IOException failure) {
    return switch (failure) {
      case AccessDeniedException _ -> "permission denied";
      case FileAlreadyExistsException taken -> taken.getFile() + " is not a folder";
      default -> String.valueOf(failure.getMessage());
    };
  }
}
