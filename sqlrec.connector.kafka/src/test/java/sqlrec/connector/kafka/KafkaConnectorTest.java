package sqlrec.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static sqlrec.testkit.Rows.row;
import static sqlrec.testkit.server.Servers.PASSWORD;

import java.nio.ByteBuffer;
import java.security.Security;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.connector.Writable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.codec.json.Documents;
import sqlrec.codec.json.RowReader;
import sqlrec.testkit.Capability;
import sqlrec.testkit.ConnectorSuite;
import sqlrec.testkit.Eventually;
import sqlrec.testkit.Rows;
import sqlrec.testkit.server.KafkaBroker;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

@Tag("heavy")
class KafkaConnectorTest extends ConnectorSuite {
  private static final Schema CLICKS =
      Schema.of(new Field("id", DataType.BIGINT), new Field("page", DataType.VARCHAR));

  private static TestServer broker;
  private static Admin admin;
  private static KafkaConsumer<String, String> consumer;

  @BeforeAll
  static void start() {
    broker = KafkaBroker.start();
    Map<String, Object> login = new HashMap<>(KafkaBroker.login(broker.address(), PASSWORD));
    admin = Admin.create(login);
    consumer = new KafkaConsumer<>(login, new StringDeserializer(), new StringDeserializer());
    // On one class path, the connector removes the provider that these clients registered.
    Security.addProvider(new SaslMechanisms("bare clients"));
  }

  @AfterAll
  static void stop() {
    consumer.close();
    admin.close();
    broker.close();
  }

  @Override
  protected Class<? extends Connector> connectorClass() {
    return KafkaConnector.class;
  }

  @Override
  protected List<String> importedPackages() {
    return List.of("sqlrec.api", "sqlrec.codec", "org.slf4j");
  }

  @Override
  protected Set<Capability> lacks() {
    return EnumSet.complementOf(
        EnumSet.of(Capability.INSERT, Capability.KEYLESS, Capability.SERVER));
  }

  @Override
  protected Map<String, String> createInStore(TableDefinition table) throws Exception {
    admin.createTopics(List.of(new NewTopic(table.name(), 1, (short) 1))).all().get();
    return options(broker.address(), PASSWORD, table.name());
  }

  @Override
  protected Map<String, String> optionsForServerAt(int port, String password) {
    Map<String, String> options = options("127.0.0.1:" + port, password, "clicks");
    options.put("properties.max.block.ms", "300");
    return options;
  }

  @Override
  protected List<List<Object>> contents(TableDefinition table) {
    Documents values = new Documents(1, 1);
    records(table).forEach(record -> values.add(ByteBuffer.wrap(record.value().getBytes(UTF_8))));
    return Rows.of(
        new RowReader(table.schema())
            .readEach(
                values,
                (_, cause) -> {
                  throw cause;
                }));
  }

  @Test
  void eachRowIsOneRecordOfRowJsonWithNoKeyAndClosingFlushesThem() throws Exception {
    TableDefinition table = with(define(CLICKS, 0), "properties.producer.linger.ms", "80000");

    fill(table, Rows.table(CLICKS, List.of(row(1, "é"), row(1, null))));

    assertThat(records(table))
        .allMatch(record -> record.key() == null && !record.headers().iterator().hasNext())
        .extracting(ConsumerRecord::value)
        .containsExactly("{\"id\":1,\"page\":\"é\"}", "{\"id\":1}");
  }

  @Test
  void aRowThatCannotBeQueuedFailsTheInsertAndTheRowsBeforeItAreCounted() throws Exception {
    TableDefinition table = define(CLICKS, -1);

    assertThatThrownBy(
            () ->
                fill(table, Rows.table(CLICKS, List.of(row(1, "a"), row(2, "x".repeat(2 << 20))))))
        .hasMessageContaining("max.request.size")
        .hasMessageContaining("after 1 rows were queued");
    assertThat(contents(table)).containsExactly(row(1L, "a"));
  }

  @ParameterizedTest
  @CsvSource({"gzip", "lz4"})
  void rowsMayBeCompressed(String type) throws Exception {
    TableDefinition table = with(define(CLICKS, -1), "properties.compression.type", type);

    fill(table, Rows.table(CLICKS, List.of(row(1, "a"))));

    assertThat(contents(table)).containsExactly(row(1L, "a"));
  }

  @Test
  void aFullBufferFailsTheInsertAndLosesNoQueuedRow() throws Exception {
    TableDefinition table =
        with(
            with(define(CLICKS, -1), "properties.buffer.memory", "65536"),
            "properties.max.block.ms",
            "500");
    Writable topic = (Writable) open(table);
    Eventually.passes(() -> topic.insert(Rows.table(CLICKS, List.of(row(0, "a")))).join());
    Table many = Rows.table(CLICKS, Collections.nCopies(200, row(1, "x".repeat(1000))));

    Throwable full = broker.whilePaused(() -> catchThrowable(() -> topic.insert(many).join()));

    assertThat(full).hasMessageContaining("Failed to allocate");
    int queued =
        Integer.parseInt(full.getMessage().replaceFirst("(?s).*after (\\d+) rows.*", "$1"));
    assertThat(contents(table)).hasSize(1 + queued);
  }

  @Test
  void aTableRecoversByItselfOnceItsLoginIsAccepted() throws Exception {
    TableDefinition table = define(CLICKS, -1);
    String login = table.options().get("properties.sasl.jaas.config").replace(Servers.USER, "late");
    Writable topic = (Writable) open(with(table, "properties.sasl.jaas.config", login));
    Table rows = Rows.table(CLICKS, List.of(row(1, "a")));
    assertThatThrownBy(() -> topic.insert(rows).join())
        .hasMessageContaining("Authentication failed");

    admin
        .alterUserScramCredentials(
            List.of(
                new UserScramCredentialUpsertion(
                    "late", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096), PASSWORD)))
        .all()
        .get();
    Eventually.passes(() -> topic.insert(rows).join());

    assertThat(contents(table)).containsExactly(row(1L, "a"));
  }

  @ParameterizedTest
  @CsvSource({
    "format, avro, use 'json'",
    "topic, a;b, expected one name",
    "properties.compression.type, zstd, use lz4 or gzip",
    "properties.transactional.id, t, remove transactional.id",
    "properties.linger.ms, soon, linger.ms",
    "properties.sasl.jaas.config, a.Module required secret, check sasl.jaas.config"
  })
  void aBadOptionIsNamed(String option, String value, String cause) throws Exception {
    TableDefinition table = with(define(CLICKS, -1), option, value);

    assertThatThrownBy(() -> fill(table, Rows.table(CLICKS, List.of(row(1, "a")))))
        .hasMessageContaining(cause)
        .hasMessageNotContaining("secret");
  }

  private List<ConsumerRecord<String, String>> records(TableDefinition table) {
    closeTables();
    TopicPartition partition = new TopicPartition(table.name(), 0);
    consumer.assign(List.of(partition));
    consumer.seek(partition, 0);
    long end = consumer.endOffsets(List.of(partition)).get(partition);
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    while (records.size() < end) {
      consumer.poll(Duration.ofSeconds(1)).forEach(records::add);
    }
    return records;
  }

  private static Map<String, String> options(String address, String password, String topic) {
    Map<String, String> options = new HashMap<>(Map.of("topic", topic));
    KafkaBroker.login(address, password)
        .forEach((name, value) -> options.put("properties." + name, value));
    return options;
  }

  private static TableDefinition with(TableDefinition table, String option, String value) {
    Map<String, String> options = new HashMap<>(table.options());
    options.put(option, value);
    return new TableDefinition("default", table.name(), table.schema(), table.keyColumn(), options);
  }
}
