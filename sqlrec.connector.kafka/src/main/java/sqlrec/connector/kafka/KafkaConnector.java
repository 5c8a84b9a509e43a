package sqlrec.connector.kafka;

import java.util.Set;
import org.osgi.service.component.annotations.Component;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ConnectorContext;
import sqlrec.api.connector.SharedClients;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;

/** The {@code kafka} connector. Tables with the same properties share a producer. */
@Component
public final class KafkaConnector implements Connector {
  private final SharedClients<ProducerOptions, Sender> senders =
      new SharedClients<>(options -> new Sender(options), sender -> sender.close());

  @Override
  public String name() {
    return "kafka";
  }

  /** Flink reads the same table, and the scan options are its own. */
  @Override
  public Set<String> optionNames() {
    return Set.of("topic", "format", "value.format", "properties.*", "scan.*");
  }

  /** Security settings, among others, name files and classes. */
  @Override
  public boolean needsAdmin(TableDefinition definition) {
    return !definition.optionsUnder("properties.").keySet().stream()
        .allMatch(
            name ->
                name.matches(
                    "(producer\\.)?(bootstrap\\.servers|acks|retries|compression\\.type|(client|group)\\.id|[a-z.]+\\.(ms|size|memory))"));
  }

  @Override
  public StoredTable open(TableDefinition definition, ConnectorContext context) {
    String topic = definition.requiredOption("topic");
    if (!topic.matches("[\\w.-]{1,249}")) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING,
          "topic is '" + topic + "': expected one name of letters, digits, dots, dashes and _");
    }
    for (String option : Set.of("format", "value.format")) {
      String format = definition.options().getOrDefault(option, "json");
      if (!format.strip().equalsIgnoreCase("json")) {
        throw new SqlRecException(
            ErrorCode.UNSUPPORTED,
            "'" + option + "' = '" + format + "' is not supported; use 'json'");
      }
    }
    return new KafkaTable(
        definition.schema(), topic, senders.share(ProducerOptions.of(definition)));
  }
}
