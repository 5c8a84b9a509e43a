package sqlrec.frontend.shell;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Descriptor;
import org.osgi.service.component.annotations.Component;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.Session;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;
import sqlrec.codec.console.TextBox;
import sqlrec.codec.script.Quotes;

/** The {@code sqlrec:} commands. Each is a statement in an admin's session. */
@Component(
    service = SqlRecCommands.class,
    property = {
      "osgi.command.scope=sqlrec",
      "osgi.command.function=bundles",
      "osgi.command.function=describe",
      "osgi.command.function=install",
      "osgi.command.function=uninstall",
      "osgi.command.function=rollback",
      "osgi.command.function=generations",
      "osgi.command.function=apis",
      "osgi.command.function=leaks"
    })
public final class SqlRecCommands {
  /** The session variable that holds the engine. */
  static final String ENGINE = ".sqlrec.engine";

  @Descriptor("list the bundles, with those that drain, leak or were refused")
  public String bundles(CommandSession shell) {
    return TextBox.of(run(shell, "SHOW BUNDLES"));
  }

  @Descriptor("show what a bundle provides, and which APIs use it")
  public String describe(CommandSession shell, @Descriptor("bundle name") String name) {
    return TextBox.of(run(shell, "DESCRIBE BUNDLE " + Quotes.literal(name)));
  }

  @Descriptor("install or upgrade a bundle with no failed request")
  public String install(CommandSession shell, @Descriptor("path of a jar") String path) {
    return message(run(shell, "INSTALL BUNDLE " + Quotes.literal(path)));
  }

  @Descriptor("uninstall a bundle that no API uses")
  public String uninstall(CommandSession shell, @Descriptor("bundle name") String name) {
    return message(run(shell, "UNINSTALL BUNDLE " + Quotes.literal(name)));
  }

  @Descriptor("undo a bundle's last change")
  public String rollback(CommandSession shell, @Descriptor("bundle name") String name) {
    return message(run(shell, "ROLLBACK BUNDLE " + Quotes.literal(name)));
  }

  @Descriptor("list the live and the draining generations, with their requests")
  public String generations(CommandSession shell) {
    return TextBox.of(run(shell, "SHOW GENERATIONS"));
  }

  @Descriptor("list the APIs")
  public String apis(CommandSession shell) {
    return TextBox.of(run(shell, "SHOW APIS"));
  }

  @Descriptor(
      "collect garbage, which pauses requests, and list the old bundles that are still loaded")
  public String leaks(CommandSession shell) {
    // What a cleaner or a weak map still holds in the first collection goes in the second.
    System.gc();
    System.gc();
    Table bundles = run(shell, "SHOW BUNDLES");
    Column state = bundles.column(bundles.schema().indexOf("state"));
    int[] rows =
        IntStream.range(0, bundles.rowCount())
            .filter(row -> List.of("unloading", "leaked").contains(String.valueOf(state.get(row))))
            .toArray();
    return rows.length == 0
        ? "no old bundle is still loaded"
        : TextBox.of(bundles.select(rows, rows.length));
  }

  /**
   * On a thread of its own, since Gogo diverts what its threads print, the server's log included.
   */
  private static Table run(CommandSession shell, String statement) {
    Engine engine = (Engine) shell.get(ENGINE);
    return CompletableFuture.supplyAsync(
            () -> {
              try (Session session = engine.openSession(Map.of(), Map.of())) {
                return session.execute(SqlText.of(statement));
              }
            },
            Thread.ofVirtual().inheritInheritableThreadLocals(false)::start)
        .join();
  }

  private static String message(Table result) {
    return String.valueOf(result.column(0).get(0));
  }
}
