package sqlrec.runtime.script;

import static sqlrec.runtime.definition.DdlText.literal;
import static sqlrec.runtime.definition.DdlText.quoted;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.ApiVersion;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.catalog.Rollout;
import sqlrec.api.catalog.TableCatalog;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.engine.DumpFile;
import sqlrec.api.model.ModelDefinition;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.AddedCheckpoints;
import sqlrec.runtime.definition.DdlText;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.DialectText;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.definition.ModelEntries;
import sqlrec.runtime.generation.ApiEdits;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.secret.Placeholders;
import sqlrec.runtime.secret.SecretArguments;
import sqlrec.runtime.service.ModelFolder;

/** Writes one generation's definitions as files that can be applied to another catalog. */
public final class Dump {
  private static final int LONGEST_FILE_NAME = 100;
  private static final Pattern BEFORE_TABLE_NAME =
      Pattern.compile("(?i)create\\s+table\\s+(if\\s+not\\s+exists\\s+)?");

  private final Generation generation;
  private final ModelEntries models;
  private final Placeholders placeholders = new Placeholders();
  private final Set<String> paths = new HashSet<>();

  private Dump(Generation generation, ModelEntries models) {
    this.generation = generation;
    this.models = models;
  }

  /** The same definitions give the same files. */
  public static List<DumpFile> of(Generation generation, ModelEntries models) {
    return new Dump(generation, models).files();
  }

  private List<DumpFile> files() {
    List<DumpFile> files = new ArrayList<>();
    FlinkScript forFlink = new FlinkScript(generation.extensions().dialect());
    for (Entry entry : entries()) {
      if (entry instanceof Entry.StoredTable table && generation.leavesToFlink(table.key())) {
        forFlink.add(table.definition(), withoutSecrets(table, statementOf(table)));
      } else {
        files.add(file(entry));
      }
      if (entry instanceof Entry.Api api && api.isPinned()) {
        files.add(pinnedFunctions(api, files.getLast().path()));
      }
    }
    forFlink.file().ifPresent(files::add);
    return files;
  }

  private List<Entry> entries() {
    return generation.definitions().all(Entry.class).stream()
        .filter(entry -> !(entry instanceof Entry.Checkpoint))
        .filter(entry -> Definitions.EMPTY.find(entry.key()) == null)
        .sorted(
            Comparator.comparing((Entry entry) -> entry.key().kind())
                .thenComparing(entry -> nameOf(entry.key())))
        .toList();
  }

  private String withoutSecrets(Entry entry, String statement) {
    String owner = nameOf(entry.key());
    SecretArguments arguments =
        new SecretArguments(generation.extensions().tableFunctions(), placeholders);
    return placeholders.hide(owner, arguments.hide(owner, statement));
  }

  /** What does not work gets a name that {@code apply} passes over, or it would refuse all. */
  private DumpFile file(Entry entry) {
    Stream<String> definition = statements(entry).stream().map(text -> withoutSecrets(entry, text));
    String sql =
        Stream.concat(definition, checkpointsOf(entry).stream().map(each -> add(each, entry)))
            .collect(Collectors.joining(";\n\n", "", ";\n"));
    List<SqlRecException> errors = errorsOf(entry);
    return new DumpFile(
        newPath(entry.key()) + (errors == null ? ".sql" : ".sql.broken"),
        sql,
        Placeholders.in(sql),
        errors == null ? noteOn(entry) : "it does not work: " + errors.getFirst().reason());
  }

  /** A rolled-back API may work where one that is created from the dump would not. */
  private @Nullable List<SqlRecException> errorsOf(Entry entry) {
    if (entry instanceof Entry.Api api && api.isPinned()) {
      try {
        var _ = generation.apis().function(api.function());
      } catch (SqlRecException failure) {
        return List.of(failure.within("without its rollback"));
      }
    }
    return generation.failures().get(entry.key());
  }

  /**
   * Other APIs may need the catalog's functions of these names, so {@code apply} passes it over.
   */
  private DumpFile pinnedFunctions(Entry.Api api, String apiPath) {
    ApiVersion version = generation.apis().version(api.name());
    String sql =
        version.functions().values().stream()
            .flatMap(function -> DialectText.enclosed(DialectText.sourcesOf(function, "")).stream())
            .map(text -> withoutSecrets(api, text))
            .collect(Collectors.joining(";\n\n", "", ";\n"));
    return new DumpFile(
        apiPath + ".rolled-back",
        sql,
        Placeholders.in(sql),
        "the API is rolled back to these functions of its version %d; `apply` gives it those in functions/"
            .formatted(version.origin()));
  }

  private List<String> statementsOf(Entry.Api api) {
    String create = "CREATE API " + quoted(api.name()) + " WITH " + quoted(api.function());
    Rollout rollout = api.state().rollout();
    return rollout == null || generation.apis().brokenRollouts().containsKey(api.name())
        ? List.of(create)
        : List.of(create, ApiEdits.statement(api.name(), rollout));
  }

  private List<String> statements(Entry entry) {
    return switch (entry) {
      case Entry.Database _, Entry.SqlFunction _ -> DialectText.enclosed(entry.sources());
      case Entry.StoredTable table -> List.of(statementOf(table));
      case Entry.JavaClass function ->
          List.of(
              "CREATE FUNCTION %s.%s AS %s"
                  .formatted(
                      quoted(function.key().database()),
                      quoted(function.key().name()),
                      literal(function.className())));
      case Entry.Api api -> statementsOf(api);
      case Entry.Model model -> List.of(statementOf(model));
      case Entry.Service service -> List.of(statementOf(service));
      case Entry.Checkpoint _ -> throw new AssertionError("it is written with its model");
    };
  }

  /**
   * As its author wrote it if that can be made safe, since only that has what Flink alone reads.
   */
  private String statementOf(Entry.StoredTable entry) {
    TableDefinition table = entry.definition();
    String written = entry.sources().getFirst().text();
    if (table.options().containsKey(TableCatalog.FLINK_ONLY)) {
      return written;
    }
    Matcher head = BEFORE_TABLE_NAME.matcher(written);
    String qualified =
        head.lookingAt()
            ? head.group() + quoted(table.database()) + "." + written.substring(head.end())
            : written;
    return List.of(written, qualified).stream()
        .filter(statement -> isSafeFor(table, statement))
        .findFirst()
        .orElseGet(() -> DdlText.of(table, (_, value) -> value));
  }

  private boolean isSafeFor(TableDefinition table, String statement) {
    try {
      return generation.extensions().parse(SqlText.of(new Placeholders().hide("", statement)))
              instanceof Statement.CreateTable create
          && (create.name().database() == null
                  ? Definitions.DEFAULT_DATABASE
                  : create.name().database().text())
              .equalsIgnoreCase(table.database())
          && create.options().entrySet().stream()
              .noneMatch(option -> Placeholders.hasSecret(option.getKey(), option.getValue()));
    } catch (SqlRecException doesNotParse) {
      return false;
    }
  }

  private static String statementOf(Entry.Service service) {
    ModelRecord.Service record = service.record();
    return "CREATE SERVICE "
        + quoted(record.name())
        + " ON MODEL "
        + quoted(record.model())
        + (record.checkpoint().isEmpty() ? "" : " CHECKPOINT = " + literal(record.checkpoint()))
        + DdlText.with(service.options());
  }

  /** A model with no files is left to find its place in the other installation. */
  private String statementOf(Entry.Model entry) {
    ModelDefinition model = entry.definition();
    boolean isFreeToMove =
        checkpointsOf(entry).isEmpty()
            && model.options().getOrDefault(ModelFolder.OPTION, "").endsWith("/" + model.name());
    return ModelEntries.ddl(isFreeToMove ? withoutFolder(model) : model);
  }

  private String add(ModelRecord.Checkpoint checkpoint, Entry model) {
    ModelDefinition madeFrom = models.definitionOf(checkpoint.modelDdl());
    return AddedCheckpoints.statement(
        checkpoint,
        madeFrom.equals(((Entry.Model) model).definition())
            ? ""
            : placeholders.hide(checkpoint.model(), ModelEntries.ddl(withoutFolder(madeFrom))));
  }

  /** Those whose files are whole; none for an entry that is no model. */
  private List<ModelRecord.Checkpoint> checkpointsOf(Entry entry) {
    if (!(entry instanceof Entry.Model model)) {
      return List.of();
    }
    return generation.definitions().all(Entry.Checkpoint.class).stream()
        .map(Entry.Checkpoint::record)
        .filter(checkpoint -> checkpoint.model().equals(model.key().name()))
        .filter(checkpoint -> checkpoint.status() == ModelRecord.Status.SUCCEEDED)
        .sorted(Comparator.comparing(ModelRecord.Checkpoint::name))
        .toList();
  }

  private static ModelDefinition withoutFolder(ModelDefinition model) {
    Map<String, String> options = new LinkedHashMap<>(model.options());
    options.remove(ModelFolder.OPTION);
    return new ModelDefinition(model.name(), model.columns(), options);
  }

  private String noteOn(Entry entry) {
    return switch (entry) {
      case Entry.Model model when !checkpointsOf(model).isEmpty() ->
          "its checkpoints' files stay in "
              + DdlText.masked(
                  ModelFolder.OPTION, models.folders().of(model.definition()).location());
      case Entry.Service service when !service.record().manifest().isEmpty() ->
          "it has servers in a cluster, which `apply` does not deploy; run this file by itself";
      case Entry.Service service
          when !models.isStored() && !service.record().checkpoint().isEmpty() ->
          "a folder of SQL has no checkpoints, so the other catalog must have this one already";
      case Entry.StoredTable table when !table.definition().options().containsKey("connector") ->
          "its rows stay in the data folder";
      default -> "";
    };
  }

  private String newPath(Definition.Key key) {
    String name = nameOf(key).replaceAll("[^a-z0-9_.-]|^\\.", "_");
    String stem =
        key.kind().name().toLowerCase(Locale.ROOT).replace("sql_", "")
            + "s/"
            + name.substring(0, Math.min(name.length(), LONGEST_FILE_NAME));
    String path = stem;
    for (int copy = 2; !paths.add(path); copy++) {
      path = stem + "-" + copy;
    }
    return path;
  }

  private static String nameOf(Definition.Key key) {
    return key.database().isEmpty() || key.database().equals(Definitions.DEFAULT_DATABASE)
        ? key.name()
        : key.database() + "." + key.name();
  }
}
