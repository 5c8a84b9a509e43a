package sqlrec.runtime.bundle;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.namespace.PackageNamespace;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.resource.Namespace;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/**
 * Resolves a new bundle against the live ones alone. Left to itself the framework would wire it to
 * the packages of its own predecessor, which would then run the old code and never unload.
 */
record Wiring(BundleContext context, Bundle bundle, Set<Bundle> live) implements ResolverHook {
  private static final Pattern PACKAGE = Pattern.compile("osgi\\.wiring\\.package=([^)]+)");
  private static final Pattern RANGE =
      Pattern.compile("\\(version>=([^)]+)\\)(?:\\(!\\(version>=([^)]+))?");

  /** The other bundles that import a package of this one. */
  static List<String> importersOf(Bundle bundle) {
    return bundle.adapt(BundleWiring.class).getProvidedWires(null).stream()
        .map(wire -> wire.getRequirer().getBundle())
        .filter(other -> !other.equals(bundle))
        .map(Bundle::getSymbolicName)
        .distinct()
        .sorted()
        .toList();
  }

  static List<String> exportsOf(Bundle bundle) {
    return bundle
        .adapt(BundleWiring.class)
        .getCapabilities(PackageNamespace.PACKAGE_NAMESPACE)
        .stream()
        .map(Wiring::packageOf)
        .toList();
  }

  /** Throws, naming what is missing. */
  void resolve() {
    ServiceRegistration<?> hook =
        context.registerService(ResolverHookFactory.class, _ -> this, null);
    try {
      if (!framework().resolveBundles(List.of(bundle))) {
        throw new SqlRecException(ErrorCode.NOT_FOUND, whyUnresolved());
      }
    } finally {
      hook.unregister();
    }
  }

  @Override
  public void filterMatches(
      BundleRequirement requirement, Collection<BundleCapability> candidates) {
    if (requirement.getRevision().getBundle().equals(bundle)) {
      candidates.removeIf(candidate -> !isUsable(candidate));
    }
  }

  @Override
  public void filterSingletonCollisions(
      BundleCapability singleton, Collection<BundleCapability> collisions) {
    collisions.clear();
  }

  @Override
  public void filterResolvable(Collection<BundleRevision> candidates) {
    // Any may resolve.
  }

  @Override
  public void end() {
    // It keeps nothing.
  }

  private boolean isUsable(BundleCapability capability) {
    Bundle provider = capability.getRevision().getBundle();
    return provider.equals(bundle)
        || provider.getBundleId() == Constants.SYSTEM_BUNDLE_ID
        || live.contains(provider);
  }

  private String whyUnresolved() {
    String missing =
        bundle.adapt(BundleRevision.class).getDeclaredRequirements(null).stream()
            .filter(
                need ->
                    !need.getDirectives().containsKey(Namespace.REQUIREMENT_RESOLUTION_DIRECTIVE)
                        || need.getDirectives().containsValue(Namespace.RESOLUTION_MANDATORY))
            .filter(need -> !need.getDirectives().containsValue(Namespace.EFFECTIVE_ACTIVE))
            .filter(need -> framework().findProviders(need).stream().noneMatch(this::isUsable))
            .map(this::explain)
            .collect(joining("; "));
    return missing.isEmpty()
        ? "its imports need two versions of one package; embed the library in the jar"
        : missing;
  }

  private String explain(BundleRequirement need) {
    String filter = need.getDirectives().getOrDefault(Namespace.REQUIREMENT_FILTER_DIRECTIVE, "");
    Matcher name = PACKAGE.matcher(filter);
    if (!name.find()) {
      return "it requires " + need.getNamespace() + " " + filter + ", which this server lacks";
    }
    Matcher range = RANGE.matcher(filter);
    String wanted =
        !range.find()
            ? ""
            : range.group(2) == null
                ? " " + range.group(1) + " or later"
                : " [" + range.group(1) + "," + range.group(2) + ")";
    String offered =
        live.stream()
            .flatMap(
                other ->
                    other
                        .adapt(BundleRevision.class)
                        .getDeclaredCapabilities(PackageNamespace.PACKAGE_NAMESPACE)
                        .stream())
            .filter(export -> packageOf(export).equals(name.group(1)))
            .map(
                export ->
                    String.valueOf(
                        export.getAttributes().get(PackageNamespace.CAPABILITY_VERSION_ATTRIBUTE)))
            .collect(joining(" and "));
    return "it imports the package "
        + name.group(1)
        + wanted
        + (offered.isEmpty()
            ? ", which no bundle exports"
            : ", and this server has version " + offered);
  }

  private FrameworkWiring framework() {
    return context.getBundle(Constants.SYSTEM_BUNDLE_LOCATION).adapt(FrameworkWiring.class);
  }

  private static String packageOf(BundleCapability export) {
    return String.valueOf(export.getAttributes().get(PackageNamespace.PACKAGE_NAMESPACE));
  }
}
