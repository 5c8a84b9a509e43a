package sqlrec.runtime.bundle;

import java.util.List;
import sqlrec.api.catalog.SharedBundles;
import sqlrec.runtime.extension.Providers;

/** Where one engine's providers come from. A change gives a line that says what it did. */
public interface Deployment extends AutoCloseable {
  Providers providers();

  /** Starts the bundles of a catalog that replicas share, before anything is compiled. */
  void join(SharedBundles catalog);

  /** Catches up with the deploy folder and any joined catalog, and from then on follows them. */
  void attach(Host host);

  /** Takes the deploy folder in as a server would, for this process only. */
  void preview();

  String install(String path);

  String uninstall(String name);

  String rollBack(String name);

  List<BundleStatus> statuses();

  List<Part> describe(String name);

  /** Makes no more changes. What is running stays. */
  @Override
  void close();

  /** Something that a bundle provides, and the APIs that use it. */
  record Part(String kind, String name, List<String> apis) {}
}
