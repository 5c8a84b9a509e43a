package sqlrec.runtime.generation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.Schema;
import sqlrec.codec.disk.Disk;
import sqlrec.runtime.offline.OfflineFolder;
import sqlrec.runtime.table.TableHandle;

/**
 * A note of the embedded tables that are being dropped. Their rows go after their definitions, and
 * after a crash between the two, a new table of the same name would otherwise find the old rows.
 */
final class PendingDrops {
  private static final String FORMAT = "format=1";

  private final Path file;

  PendingDrops(Settings settings) {
    file = settings.get(Settings.DATA_DIR).toAbsolutePath().resolve("dropping");
  }

  /** Call it before the catalog forgets the tables. */
  void note(List<TableHandle> dropped) {
    List<String> lines = new ArrayList<>(List.of(FORMAT));
    dropped.stream()
        .map(TableHandle::definition)
        .filter(table -> TableHandle.connectorOf(table).equals("embedded"))
        .forEach(table -> lines.add(encode(table.database()) + "/" + encode(table.name())));
    if (lines.size() > 1) {
      try {
        Files.createDirectories(file.resolveSibling(""));
        Disk.replace(file, Files.write(file.resolveSibling("dropping.tmp"), lines));
      } catch (IOException e) {
        throw failure(e);
      }
    }
  }

  /** Removes the rows of each noted table that is no longer defined. It precedes every change. */
  void finish(Generation live) {
    try {
      if (Files.exists(file)) {
        List<String> lines = Files.readAllLines(file);
        if (lines.stream().anyMatch(line -> line.startsWith("format=") && !line.equals(FORMAT))) {
          throw new SqlRecException(
              ErrorCode.UNSUPPORTED,
              file + " has another format; run the newer SQLRec that wrote it");
        }
        for (String line : lines) {
          String[] names = line.split("/", -1);
          if (names.length == 2 && live.table(decode(names[0]), decode(names[1])) == null) {
            dropRows(decode(names[0]), decode(names[1]), live);
          }
        }
        clear();
      }
    } catch (IOException | IllegalArgumentException e) {
      throw failure(e);
    }
  }

  void clear() {
    try {
      if (Files.exists(file)) {
        Files.delete(file);
        Disk.syncEntry(file);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static void dropRows(String database, String name, Generation live) {
    TableHandle table =
        TableHandle.open(
            new TableDefinition(database, name, Schema.of(), -1, Map.of()),
            live.extensions().connectors(),
            List.of(),
            Map.of(),
            null,
            live.workers().settings(),
            live.meters(),
            live.workers().dependencies(),
            live.workers().blocking());
    try {
      table.drop();
      OfflineFolder.drop(table.definition(), live);
    } finally {
      table.release();
    }
  }

  private SqlRecException failure(Exception cause) {
    return new SqlRecException(
        ErrorCode.STORE, "cannot use " + file + ": " + cause.getMessage(), cause);
  }

  private static String encode(String name) {
    return URLEncoder.encode(name, UTF_8);
  }

  private static String decode(String name) {
    return URLDecoder.decode(name, UTF_8);
  }
}
