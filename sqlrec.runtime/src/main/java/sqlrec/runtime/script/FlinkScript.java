package sqlrec.runtime.script;

import static java.util.stream.Collectors.joining;
import static sqlrec.runtime.definition.DdlText.quoted;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import sqlrec.api.SqlText;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.engine.DumpFile;
import sqlrec.runtime.secret.Placeholders;

/**
 * The file of a dump that has the tables and views which only Flink can define. Its name is one
 * that {@code apply} passes over.
 */
final class FlinkScript {
  private static final String PATH = "flink/tables.sql.flink";

  private final Dialect dialect;
  private final List<String> statements = new ArrayList<>();
  private final List<String> leftOut = new ArrayList<>();

  /** Those still to be written, by their names as Flink spells them in another view's query. */
  private final Map<String, String> views = new LinkedHashMap<>();

  FlinkScript(Dialect dialect) {
    this.dialect = dialect;
  }

  /** Others write the metastore, so a text that holds a second statement is never passed on. */
  void add(TableDefinition table, String text) {
    List<SqlText> parts = dialect.split(SqlText.of(text + "\n;x"));
    String name = quoted(table.database()) + "." + quoted(table.name());
    if (parts.size() != 2 || !parts.getLast().text().equals("x")) {
      leftOut.add(name);
    } else if (text.startsWith("CREATE VIEW ")) {
      views.put(name.toLowerCase(Locale.ROOT), parts.getFirst().text());
    } else {
      statements.add(parts.getFirst().text());
    }
  }

  Optional<DumpFile> file() {
    List.copyOf(views.keySet()).forEach(this::writeView);
    if (statements.isEmpty() && leftOut.isEmpty()) {
      return Optional.empty();
    }
    String sql =
        leftOut.stream()
                .map(name -> name.lines().collect(joining(" ", "-- Left out: ", "\n")))
                .collect(joining())
            + statements.stream().map(text -> text + ";\n").collect(joining("\n"));
    String note =
        "%d table(s) or view(s) are Flink's alone; after `apply`, run this file with `sqlrec sql -f` where there is a gateway"
            .formatted(statements.size());
    if (!leftOut.isEmpty()) {
      note += "; it names %d more, such as Hive's, that are left out".formatted(leftOut.size());
    }
    return Optional.of(new DumpFile(PATH, sql, Placeholders.in(sql), note));
  }

  /** After the views that it reads. */
  private void writeView(String name) {
    String text = views.remove(name);
    if (text != null) {
      String lowerCase = text.toLowerCase(Locale.ROOT);
      views.keySet().stream().filter(lowerCase::contains).toList().forEach(this::writeView);
      statements.add(text);
    }
  }
}
