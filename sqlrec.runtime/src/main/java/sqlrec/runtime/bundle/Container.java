package sqlrec.runtime.bundle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.CatalogStore;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ShardAlgorithm;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.dialect.Translator;
import sqlrec.api.engine.Authenticator;
import sqlrec.api.engine.FrontEnd;
import sqlrec.api.engine.Site;
import sqlrec.api.function.FunctionPack;
import sqlrec.api.function.ScalarFunction;
import sqlrec.api.function.TableFunction;
import sqlrec.api.gateway.Gateway;
import sqlrec.api.model.ModelBackend;
import sqlrec.api.model.Platform;
import sqlrec.api.trace.SpanExporter;
import sqlrec.runtime.function.StartLimit;

/** The OSGi framework, as far as starting bundles and finding what they offer goes. */
record Container(BundleContext context, ServiceComponentRuntime components, StartLimit limit) {
  static final String BUILT_IN = "built-in";
  private static final String LOCATION = "sqlrec:";
  private static final List<Class<?>> KINDS =
      List.of(
          Connector.class,
          Driver.class,
          ShardAlgorithm.class,
          FunctionPack.class,
          CatalogStore.class,
          FrontEnd.class,
          Site.class,
          Authenticator.class,
          SpanExporter.class,
          Gateway.class,
          Translator.class,
          ModelBackend.class,
          Platform.class);

  /** The bundles that the launcher has started. */
  List<Edition> builtIn() {
    return Arrays.stream(context.getBundles())
        .filter(bundle -> bundle.getBundleId() != Constants.SYSTEM_BUNDLE_ID)
        .filter(bundle -> !bundle.getLocation().startsWith(LOCATION))
        .map(
            bundle ->
                new Edition(
                    builtInLabel(
                        bundle.getSymbolicName(), bundle.getVersion().toString(), fileOf(bundle)),
                    new Source.BuiltIn(),
                    bundle,
                    offersOf(bundle)))
        .toList();
  }

  static Label builtInLabel(String name, String version, Path file) {
    Map<Path, String> known = new ConcurrentHashMap<>();
    return new Label(
        name, version, () -> known.computeIfAbsent(file, Artifact::checksum), BUILT_IN);
  }

  static Path fileOf(Bundle builtIn) {
    return Path.of(URI.create(builtIn.getLocation().replaceFirst("^reference:", "")).getPath());
  }

  /** A new file in a folder that only this process uses, and that the next start empties. */
  Path scratchFile() throws IOException {
    return Files.createTempFile(context.getDataFile("").toPath(), "bundle", ".jar");
  }

  /** Copies the bytes alone, so that the copy of a read-only file can be written. */
  static void copy(Path from, Path to) throws IOException {
    try (OutputStream out = Files.newOutputStream(to)) {
      Files.copy(from, out);
    }
  }

  /** Installs a jar beside any other version of it. The framework takes its own copy. */
  Bundle install(Artifact jar) {
    try {
      Path copy = scratchFile();
      try {
        copy(jar.file(), copy);
        if (jar.isPlain()) {
          PlainJar.wrap(
              copy, jar.name(), Wiring.exportsOf(FrameworkUtil.getBundle(Connector.class)));
        }
        return context.installBundle(LOCATION + copy.getFileName(), Files.newInputStream(copy));
      } finally {
        Files.delete(copy);
      }
    } catch (IOException | BundleException e) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          "it cannot be installed: " + SqlRecException.from(e).getMessage(),
          e);
    }
  }

  /** Starts a bundle and all its components, or throws with the cause. */
  List<Edition.Offer> start(Bundle bundle, Set<Bundle> live) {
    new Wiring(context, bundle, live).resolve();
    return limit.call(
        () -> {
          bundle.start(Bundle.START_TRANSIENT);
          List<Edition.Offer> offers = offersOf(bundle);
          components.getComponentDescriptionDTOs(bundle).forEach(this::requireWorking);
          return offers;
        });
  }

  private List<Edition.Offer> offersOf(Bundle bundle) {
    List<Edition.Offer> offers = new ArrayList<>();
    ServiceReference<?>[] references =
        requireNonNullElse(bundle.getRegisteredServices(), new ServiceReference<?>[0]);
    Arrays.sort(references, Comparator.reverseOrder());
    for (ServiceReference<?> reference : references) {
      List<String> names = List.of((String[]) reference.getProperty(Constants.OBJECTCLASS));
      int ranking =
          reference.getProperty(Constants.SERVICE_RANKING) instanceof Integer given ? given : 0;
      for (Class<?> kind : KINDS) {
        Object service = names.contains(kind.getName()) ? context.getService(reference) : null;
        if (service != null) {
          offers.add(new Edition.Offer(kind, inspected(kind, service), ranking));
        }
      }
    }
    return offers;
  }

  /** Asks for names now, while a service that throws or hangs can still be refused. */
  private static Object inspected(Class<?> kind, Object service) {
    if (!kind.isInstance(service)) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "it holds its own copy of sqlrec.api; give that dependency the scope `provided`");
    }
    if (kind == Connector.class) {
      requireNonNull(((Connector) service).name(), "a connector has no name");
    }
    if (kind == ShardAlgorithm.class) {
      requireNonNull(((ShardAlgorithm) service).name(), "a shard algorithm has no name");
    }
    if (kind == ModelBackend.class) {
      requireNonNull(((ModelBackend) service).name(), "a model back end has no name");
    }
    if (kind == Translator.class) {
      requireUsable((Translator) service);
    }
    if (kind != FunctionPack.class) {
      return service;
    }
    FunctionPack given = (FunctionPack) service;
    Edition.Pack pack =
        new Edition.Pack(List.copyOf(given.scalarFunctions()), List.copyOf(given.tableFunctions()));
    Stream.concat(
            pack.scalarFunctions().stream().map(ScalarFunction::name),
            pack.tableFunctions().stream().map(TableFunction::name))
        .forEach(name -> requireNonNull(name, "a function has no name"));
    return pack;
  }

  private void requireWorking(ComponentDescriptionDTO component) {
    for (ComponentConfigurationDTO instance : components.getComponentConfigurationDTOs(component)) {
      if (instance.failure != null) {
        throw new SqlRecException(
            ErrorCode.EXECUTION,
            "component " + component.name + " did not start: " + rootCause(instance.failure));
      }
      if (instance.state == ComponentConfigurationDTO.UNSATISFIED_REFERENCE) {
        String wanted =
            Arrays.stream(component.references)
                .filter(reference -> reference.name.equals(instance.unsatisfiedReferences[0].name))
                .map(reference -> reference.interfaceName)
                .collect(joining());
        throw new SqlRecException(
            ErrorCode.NOT_FOUND,
            "component "
                + component.name
                + " needs the service "
                + wanted
                + ", which no bundle offers");
      }
    }
  }

  private static String rootCause(String stackTrace) {
    return stackTrace.replaceFirst("(?s).*\\nCaused by: ", "").lines().findFirst().orElse("");
  }

  /** Refuses a dialect that could not be chosen or read, while its bundle can still be refused. */
  private static void requireUsable(Translator translator) {
    requireNonNull(translator.lexicon(), "a dialect has no lexicon");
    List<String> names = new ArrayList<>(translator.aliases());
    names.add(requireNonNull(translator.name(), "a dialect has no name"));
    for (String name : names) {
      if (!name.matches("[a-z][a-z0-9_-]*") || name.equals(Dialect.DEFAULT)) {
        throw new SqlRecException(
            ErrorCode.INVALID,
            "a dialect cannot be named `" + name + "`; use a lower-case word other than `default`");
      }
    }
  }
}
