package sqlrec.udf.growthbook;

import java.time.Duration;
import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import sqlrec.api.function.FunctionPack;
import sqlrec.api.function.TableFunction;

/** Experiments assigned by GrowthBook. No class of its SDK is loaded before the first call runs. */
@Component
public final class GrowthBookFunctions implements FunctionPack {
  private final FeatureClients clients;

  public GrowthBookFunctions() {
    this(Duration.ofMinutes(1));
  }

  GrowthBookFunctions(Duration refreshInterval) {
    clients = new FeatureClients(refreshInterval);
  }

  @Override
  public List<TableFunction> tableFunctions() {
    return List.of(new GetFeatures(clients));
  }

  /** Closes all clients. */
  @Deactivate
  public void close() {
    clients.close();
  }
}
