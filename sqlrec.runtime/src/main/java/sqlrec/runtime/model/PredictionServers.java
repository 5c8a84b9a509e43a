package sqlrec.runtime.model;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.model.Endpoint;
import sqlrec.api.model.ModelBackend;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.service.ModelProviders;
import sqlrec.runtime.service.ServicePlan;

/** Starts and removes the servers that score for a service in a cluster. */
record PredictionServers(Registry registry) {
  /** It holds no lease while pods start, which would hold back a generation's end for minutes. */
  Endpoint deploy(Entry.Service service, String serving, Task task) {
    ModelProviders models = registry.generations.live().extensions().models();
    ModelBackend backend = models.backendOf(service.model());
    ServicePlan plan = service.plan();
    return models
        .platform(registry.settings)
        .deploy(
            plan.on(
                backend,
                registry.onFolders(
                    folders -> folders.forPods(folders.of(plan.model()), plan.checkpoint()))),
            ServicePlan.serverOf(backend),
            serving,
            registry.settings,
            task::report);
  }

  /** A cluster that does not answer may come back. One that the engine has left will not. */
  void remove(String manifest, Consumer<String> warnings) {
    try {
      registry.removeFromPlatform(manifest);
    } catch (SqlRecException failure) {
      if (registry.generations.live().extensions().models().hasCluster(registry.settings)) {
        throw failure.noting("; if that cluster is gone for good, start with MODEL_CLUSTER=false");
      }
      Registry.warn(warnings, "Any servers in the cluster stay: " + failure.reason());
    }
  }

  void removeReplaced(String manifest, Task task) {
    try {
      remove(manifest, task::report);
    } catch (SqlRecException failure) {
      throw failure.within("the service is replaced, but its old servers remain");
    }
  }

  void awaitDrain() {
    CompletableFuture.allOf(
            registry.generations.draining().stream()
                .map(Generation::retired)
                .toArray(CompletableFuture[]::new))
        .thenApply(_ -> true)
        .completeOnTimeout(
            false, registry.settings.get(Settings.BUNDLE_DRAIN_SECONDS), TimeUnit.SECONDS)
        .join();
  }
}
