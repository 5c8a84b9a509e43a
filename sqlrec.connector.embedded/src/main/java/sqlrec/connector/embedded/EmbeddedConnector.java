package sqlrec.connector.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import org.osgi.service.component.annotations.Component;
import sqlrec.api.Settings;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ConnectorContext;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;

/** The {@code embedded} connector, which keeps each table in a file of its own. */
@Component
public final class EmbeddedConnector implements Connector {
  @Override
  public String name() {
    return "embedded";
  }

  @Override
  public Set<String> optionNames() {
    return Set.of();
  }

  @Override
  public boolean needsAdmin(TableDefinition definition) {
    return false;
  }

  @Override
  public StoredTable open(TableDefinition definition, ConnectorContext context) {
    Path file =
        context
            .settings()
            .get(Settings.DATA_DIR)
            .toAbsolutePath()
            .resolve("tables")
            .resolve(encode(definition.database()) + "." + encode(definition.name()) + ".mv");
    return new EmbeddedTable(definition, file, context.handover());
  }

  /** Names ignore case, and may hold any character. */
  private static String encode(String name) {
    return URLEncoder.encode(name.toLowerCase(Locale.ROOT), UTF_8)
        .replace(".", "%2E")
        .replace("*", "%2A");
  }
}
