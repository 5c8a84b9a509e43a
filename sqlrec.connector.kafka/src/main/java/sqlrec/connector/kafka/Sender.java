package sqlrec.connector.kafka;

import java.security.Security;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.codec.json.Documents;

/** One producer. It is made on a thread of its own, whose context class loader it changes. */
final class Sender implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Sender.class);
  private static final Duration FLUSH_AT_CLOSE = Duration.ofSeconds(30);

  /** Two versions of the bundle would both count their producers from 1. */
  private final String name = "sqlrec-" + UUID.randomUUID();

  private final ProducerOptions options;
  private final Producer<byte[], byte[]> producer;

  Sender(ProducerOptions options) {
    this.options = options;
    Map<String, Object> properties = new HashMap<>(options.properties());
    properties.putIfAbsent("client.id", name);
    boolean logsIn = properties.containsKey("sasl.mechanism");
    // Kafka and JAAS find classes through it.
    Thread.currentThread().setContextClassLoader(Sender.class.getClassLoader());
    if (logsIn) {
      Security.addProvider(new SaslMechanisms(name));
    }
    try {
      producer =
          new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
    } catch (RuntimeException e) {
      Security.removeProvider(name);
      String reason = SqlRecException.from(e).reason();
      // The JAAS parser's messages quote the text that holds the password.
      throw failure(
          reason.contains("JAAS") || reason.contains("control flag")
              ? "cannot log in; check sasl.jaas.config"
              : reason);
    } finally {
      SaslMechanisms.removeKafkasOwn();
    }
  }

  /** Blocks while the topic is unknown or the buffer is full, and fails if that lasts. */
  void queue(String topic, Documents values) {
    AtomicBoolean isLogged = new AtomicBoolean();
    Callback logLoss =
        (_, loss) -> {
          if (loss != null && !isLogged.getAndSet(true)) {
            LOG.error(
                "{}: rows of an INSERT did not reach topic {}: {}",
                options,
                topic,
                loss.getMessage());
          }
        };
    for (int row = 0; row < values.size(); row++) {
      try {
        Future<?> sent = producer.send(new ProducerRecord<>(topic, values.bytes(row)), logLoss);
        if (sent.isDone()) {
          sent.get();
        }
      } catch (ExecutionException | KafkaException | InterruptedException e) {
        throw failure(
            SqlRecException.from(e).reason()
                + (row == 0 ? "" : " (after " + row + " rows were queued)"));
      }
    }
  }

  @Override
  public void close() {
    try {
      producer.close(FLUSH_AT_CLOSE);
    } finally {
      Security.removeProvider(name);
    }
  }

  private SqlRecException failure(String reason) {
    return new SqlRecException(ErrorCode.STORE, options + ": " + reason);
  }
}
