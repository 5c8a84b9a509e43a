package sqlrec.frontend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.Session;
import sqlrec.api.engine.Site;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.codec.console.TextBox;
import sqlrec.codec.disk.Folders;
import sqlrec.codec.script.SqlFiles;

@Command(
    name = "demo",
    description = "Recommend from a small built-in catalogue. It needs no service.")
final class DemoCommand implements Callable<Integer> {
  private static final String API = "/api/v1/demo_rec";
  private static final String REQUEST = "{\"data\":{\"user_info\":[{\"user_id\":1}]}}";
  private static final int PAGES = 2;
  private static final Schema PAGE =
      Schema.of(
          new Field("item_id", DataType.BIGINT),
          new Field("title", DataType.VARCHAR),
          new Field("category", DataType.VARCHAR),
          new Field("score", DataType.INTEGER));

  private final Installation installation;

  DemoCommand(Installation installation) {
    this.installation = installation;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Terminal terminal = installation.terminal();
    Path folder = installation.home().resolve("examples/demo").toAbsolutePath().normalize();
    SqlText script =
        SqlFiles.readFile(
            folder.resolve("demo.sql"),
            Map.of("DEMO_DIR", folder.toString().replace("'", "''")),
            terminal::warn);
    try (Lifetime lifetime = new Lifetime()) {
      Path data = Files.createTempDirectory("sqlrec-demo");
      AutoCloseable _ = lifetime.own(() -> Folders.delete(data));
      Map<String, String> environment = environment(data);
      Engine engine = lifetime.own(installation.starter().start(Settings.of(environment)));
      try (Session session = engine.openSession(Map.of(), Map.of())) {
        session.split(script).forEach(session::execute);
      }
      String server = listen(engine, environment, lifetime).toString();
      for (int page = 1; page <= PAGES; page++) {
        Table rows = new RestClient(server, "").post(API, REQUEST.getBytes(UTF_8), PAGE);
        terminal.out().println("Page " + page + " for user 1\n" + TextBox.of(rows));
      }
      terminal
          .out()
          .println(
              "The SQL is in "
                  + script.origin()
                  + ". Each page came from this request:\n\n  curl -s "
                  + server
                  + API
                  + " -d '"
                  + REQUEST
                  + "'\n");
      if (terminal.isInteractive()) {
        terminal.out().println("The console is at " + server + Site.ENTRY);
        terminal.out().println("Serving on " + server + ". Press Ctrl-C to stop.");
        lifetime.awaitStop();
      } else {
        terminal
            .out()
            .println("At a terminal it keeps serving, with the console at " + server + Site.ENTRY);
      }
    }
    return 0;
  }

  /**
   * Takes only where to listen from the user's settings, so that no catalog of theirs is touched.
   */
  private Map<String, String> environment(Path data) {
    Map<String, String> environment = new HashMap<>(installation.environment());
    environment
        .keySet()
        .retainAll(Set.of(Settings.BIND_ADDRESS.name(), Settings.REST_SERVER_PORT.name()));
    environment.put(Settings.DATA_DIR.name(), data.toString());
    environment.put(Settings.ENABLE_SHELL.name(), "false");
    environment.put(Settings.ENABLE_THRIFT_SERVER.name(), "false");
    return environment;
  }

  /** The default port may be taken, and then any other will do. */
  private static URI listen(Engine engine, Map<String, String> environment, Lifetime lifetime) {
    String port = Settings.REST_SERVER_PORT.name();
    try {
      return engine.serve(Settings.of(environment), lifetime::frontEndLost).getFirst();
    } catch (SqlRecException e) {
      if (!environment.getOrDefault(port, "").isEmpty()) {
        throw e;
      }
      environment.put(port, "0");
      return engine.serve(Settings.of(environment), lifetime::frontEndLost).getFirst();
    }
  }
}
