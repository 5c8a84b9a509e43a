package sqlrec.connector.fs;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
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
  private static final Pattern JSON_NAME = Pattern.compile("(?i)\\.(jsonl?|ndjson)$");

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
  public boolean needsAdmin(TableDefinition definition) {
    return !definition.option(PATH).isEmpty();
  }

  @Override
  public StoredTable open(TableDefinition definition, ConnectorContext context) {
    String path = definition.option(PATH);
    if (path.isEmpty()) {
      return context.inMemory();
    }
    BiConsumer<Path, TableBuilder> reader = reader(definition, path);
    LocalFiles files = LocalFiles.at(path);
    return context.inMemory(
        () -> {
          TableBuilder rows = new TableBuilder(definition.schema(), 0);
          files.list().forEach(file -> reader.accept(file, rows));
          return rows.build();
        });
  }

  private static BiConsumer<Path, TableBuilder> reader(TableDefinition definition, String path) {
    if (!definition.options().containsKey(FORMAT.name()) && JSON_NAME.matcher(path).find()) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING, "the default format is CSV; for this path, set 'format' = 'json'");
    }
    String format = definition.option(FORMAT);
    return switch (format.strip().toLowerCase(Locale.ROOT)) {
      case "csv" -> {
        CsvOptions options = CsvOptions.of(definition);
        yield (file, rows) -> new CsvFile(file, options, definition.schema()).readInto(rows);
      }
      case "json" -> (file, rows) -> new JsonFile(file, definition.schema()).readInto(rows);
      default ->
          throw new SqlRecException(
              ErrorCode.UNSUPPORTED,
              "'format' = '"
                  + format
                  + "' is not supported; use 'csv', or 'json', which reads JSON Lines too");
    };
  }
}
