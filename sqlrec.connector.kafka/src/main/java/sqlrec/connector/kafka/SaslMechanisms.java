package sqlrec.connector.kafka;

import java.security.Provider;
import java.security.Security;
import org.apache.kafka.common.security.oauthbearer.internals.OAuthBearerSaslClient;
import org.apache.kafka.common.security.scram.internals.ScramSaslClient;

/**
 * Kafka's login modules register JVM-wide providers once and for good, which would keep this bundle
 * in memory. This one takes their place, for as long as one producer lives.
 */
final class SaslMechanisms extends Provider {
  private static final long serialVersionUID = 1;

  SaslMechanisms(String name) {
    super(name, "1", "SASL for one Kafka producer");
    String scram = ScramSaslClient.ScramSaslClientFactory.class.getName();
    put("SaslClientFactory.SCRAM-SHA-256", scram);
    put("SaslClientFactory.SCRAM-SHA-512", scram);
    put(
        "SaslClientFactory.OAUTHBEARER",
        OAuthBearerSaslClient.OAuthBearerSaslClientFactory.class.getName());
  }

  /** Call it once a producer has loaded its login module. */
  @SuppressWarnings("ReferenceEquality") // A loader is one object.
  static void removeKafkasOwn() {
    for (Provider provider : Security.getProviders()) {
      if (provider.getClass().getName().startsWith("org.apache.kafka.")
          && provider.getClass().getClassLoader() == SaslMechanisms.class.getClassLoader()) {
        Security.removeProvider(provider.getName());
      }
    }
  }
}
