package sqlrec.connector.fs;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.osgi.service.component.annotations.Component;
import sqlrec.api.ErrorCode;
import sqlrec.api.Setting;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ConnectorContext;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.TableBuilder;

/** The {@code filesystem} connector. The engine holds the rows, and writes never reach a file. */
@Component
public final class FileSystemConnector implements Connector {
  private static final Setting<String> PATH =
      Setting.text("path", "", "A file or a folder of files");
  private static final Setting<String> FORMAT =
      Setting.text("format", "csv", "How the files are written");

  @Override
  public String name() {
    return "filesystem";
  }

  @Override
  public Set<String> optionNames() {
    Set<String> names = new HashSet<>(CsvOptions.NAMES);
    names.add(PATH.name());
    names.add(FORMAT.name());
    return names;
  }

  @Override
  public StoredTable open(TableDefinition definition, ConnectorContext context) {
    String path = definition.option(PATH);
    if (path.isEmpty()) {
      return context.inMemory();
    }
    String format = definition.option(FORMAT);
    if (!format.strip().equalsIgnoreCase("csv")) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED, "'format' = '" + format + "' is not supported; use 'csv'");
    }
    LocalFiles files = LocalFiles.at(path);
    CsvOptions options = CsvOptions.of(definition);
    return context.inMemory(
        () -> {
          TableBuilder rows = new TableBuilder(definition.schema(), 0);
          for (Path file : files.list()) {
            new CsvFile(file, options, definition.schema()).readInto(rows);
          }
          return rows.build();
        });
  }
}
