package sqlrec.frontend.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sqlrec.api.Settings;
import sqlrec.api.SqlText;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.codec.json.Json;

@Command(name = "apply", description = "Apply a folder of SQL to a running server, all or nothing.")
final class ApplyCommand implements Callable<Integer> {
  private static final Schema CHANGES =
      Schema.of(
          new Field("action", DataType.VARCHAR),
          new Field("kind", DataType.VARCHAR),
          new Field("name", DataType.VARCHAR));

  private final Installation installation;

  @Parameters(paramLabel = "DIR", description = "A folder of .sql files.")
  private @Nullable Path folder;

  @Option(names = "--dry-run", description = "Only print what would change.")
  private boolean dryRun;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The server; by default 127.0.0.1 at REST_SERVER_PORT.")
  private @Nullable String url;

  ApplyCommand(Installation installation) {
    this.installation = installation;
  }

  @Override
  public Integer call() throws InterruptedException {
    String server =
        url != null
            ? url
            : "http://127.0.0.1:" + installation.settings().get(Settings.REST_SERVER_PORT);
    List<SqlText> scripts = installation.readScripts(requireNonNull(folder));
    Table changes =
        new RestClient(server, installation.environment().getOrDefault("SQLREC_TOKEN", ""))
            .post("/apply/v1", Json.bytes(out -> write(out, scripts)), CHANGES);
    PrintWriter out = installation.terminal().out();
    for (int row = 0; row < changes.rowCount(); row++) {
      out.println(
          Arrays.stream(changes.row(row)).map(String::valueOf).collect(Collectors.joining(" ")));
    }
    out.println(
        changes.rowCount() == 0
            ? "Nothing to change"
            : changes.rowCount() + (dryRun ? " change(s) would be applied" : " change(s) applied"));
    return 0;
  }

  private void write(JsonGenerator out, List<SqlText> scripts) throws IOException {
    out.writeStartObject();
    out.writeBooleanField("dryRun", dryRun);
    out.writeArrayFieldStart("scripts");
    for (SqlText script : scripts) {
      out.writeStartObject();
      out.writeStringField("name", script.origin());
      out.writeStringField("sql", script.text());
      out.writeEndObject();
    }
    out.writeEndArray();
    out.writeEndObject();
  }
}
