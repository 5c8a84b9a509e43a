package sqlrec.connector.fs;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;
import sqlrec.api.ErrorCode;
import sqlrec.api.Setting;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ConnectorContext;
import sqlrec.api.connector.FileAccess;
import sqlrec.api.connector.FilePath;
import sqlrec.api.connector.RemoteFolders;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.connector.fs.format.CsvFile;
import sqlrec.connector.fs.format.CsvOptions;
import sqlrec.connector.fs.format.JsonFile;
import sqlrec.connector.fs.format.RowSource;
import sqlrec.connector.fs.location.HdfsFiles;
import sqlrec.connector.fs.location.HdfsFolder;
import sqlrec.connector.fs.location.LocalFiles;
import sqlrec.connector.fs.location.Location;
import sqlrec.connector.fs.parquet.ParquetFile;
import sqlrec.connector.fs.time.TimeOptions;

/** The {@code filesystem} connector. The engine holds the rows, and writes never reach a file. */
@Component
public final class FileSystemConnector implements Connector, FileAccess, RemoteFolders {
  private static final Setting<String> PATH =
      Setting.text("path", "", "A file or a folder of files");
  private static final Setting<String> FORMAT =
      Setting.text("format", "csv", "How the files are written");
  private static final String HADOOP_OPTIONS = "hadoop.";
  private static final Pattern SCHEME = Pattern.compile("(?i)([a-z][a-z0-9+.-]+)://|(hdfs):/");
  private static final Pattern OTHER_FORMAT =
      Pattern.compile("(?i)\\.(?:jsonl?|ndjson|(parquet))(?:\\.gz)?$");

  @Override
  public String name() {
    return "filesystem";
  }

  @Override
  public Set<String> optionNames() {
    Set<String> names = new HashSet<>(Set.of(PATH.name(), FORMAT.name(), HADOOP_OPTIONS + "*"));
    names.addAll(CsvOptions.NAMES);
    names.addAll(TimeOptions.NAMES);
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
    return context.inMemory(
        new FileScan(
            location(path, definition, context.settings()),
            format(path, definition),
            TimeOptions.of(definition),
            definition.schema()));
  }

  @Override
  public FilePath path(String location, Settings settings) {
    return isOnHdfs(location)
        ? HdfsPath.at(location, settings.get(Settings.HADOOP_CONF_DIR))
        : new LocalPath(LocalFiles.at(location).root());
  }

  @Override
  public void checkOptions(Map<String, String> options) {
    var _ = new FileFormats(options);
  }

  @Override
  public Optional<String> defaultFileSystem(Settings settings) {
    return settings.get(Settings.HADOOP_CONF_DIR).isEmpty()
        ? Optional.empty()
        : HdfsFolder.defaultFileSystem(settings);
  }

  @Override
  public boolean exists(String uri, Settings settings) {
    return new HdfsFolder(uri, settings).exists();
  }

  @Override
  public void download(String uri, Path folder, Settings settings) {
    new HdfsFolder(uri, settings).download(folder);
  }

  @Override
  public void upload(Path folder, String uri, Settings settings) {
    new HdfsFolder(uri, settings).upload(folder);
  }

  @Override
  public void delete(String uri, Settings settings) {
    new HdfsFolder(uri, settings).delete(true);
  }

  @Override
  public boolean deleteIfEmpty(String uri, Settings settings) {
    return new HdfsFolder(uri, settings).delete(false);
  }

  private static Location location(String path, TableDefinition definition, Settings settings) {
    return isOnHdfs(path)
        ? new HdfsFiles(
            path, definition.optionsUnder(HADOOP_OPTIONS), settings.get(Settings.HADOOP_CONF_DIR))
        : LocalFiles.at(path);
  }

  private static boolean isOnHdfs(String path) {
    Matcher scheme = SCHEME.matcher(path);
    String name = scheme.lookingAt() ? path.substring(0, path.indexOf(':')) : "file";
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "file" -> false;
      case "hdfs" -> true;
      default ->
          throw new SqlRecException(
              ErrorCode.UNSUPPORTED,
              "'path' starts with "
                  + scheme.group()
                  + ", which is not supported; use a local path, or a file:// or hdfs:// URI");
    };
  }

  private static RowSource.Format format(String path, TableDefinition definition) {
    String format = definition.option(FORMAT);
    return switch (format.strip().toLowerCase(Locale.ROOT)) {
      case "csv" -> {
        CsvOptions options = CsvOptions.of(definition);
        requireCsvName(path, definition);
        yield (file, schema, times) -> {
          requireCsvName(file.name(), definition);
          return new CsvFile(file, options, schema, times);
        };
      }
      case "json" -> JsonFile::new;
      case "parquet" -> ParquetFile::open;
      default ->
          throw new SqlRecException(
              ErrorCode.UNSUPPORTED,
              "'format' = '"
                  + format
                  + "' is not supported; use 'csv', 'parquet', or 'json', which reads JSON Lines too");
    };
  }

  private static void requireCsvName(String name, TableDefinition definition) {
    Matcher other = OTHER_FORMAT.matcher(name);
    if (!definition.options().containsKey(FORMAT.name()) && other.find()) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING,
          "the default format is CSV; for %s, set 'format' = '%s'"
              .formatted(name, other.group(1) == null ? "json" : "parquet"));
    }
  }
}
