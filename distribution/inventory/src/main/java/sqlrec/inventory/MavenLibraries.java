package sqlrec.inventory;

import com.github.packageurl.MalformedPackageURLException;
import com.github.packageurl.PackageURL;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.cyclonedx.model.Component;

/** Finds which of Maven's dependencies the installation's jars hold. */
final class MavenLibraries {
  /** Their POMs say only "The BSD License", which the plugin takes for that of four clauses. */
  private static final Map<String, String> LICENCES_OF_GROUPS = Map.of("org.jline", "BSD-3-Clause");

  private final List<Candidate> candidates = new ArrayList<>();
  private final Map<String, Library> found = new TreeMap<>();

  private record Candidate(Component component, Jar jar) {
    long countOf(Set<Jar.Checksum> code) {
      return jar.code().keySet().stream().filter(code::contains).count();
    }
  }

  private record Match(Candidate candidate, long files) {}

  MavenLibraries(List<Component> dependencies, Path repository)
      throws IOException, MalformedPackageURLException {
    for (Component component : dependencies) {
      Path file = repository.resolve(pathOf(new PackageURL(component.getPurl())));
      if (!component.getGroup().equals("sqlrec") && Files.exists(file)) {
        candidates.add(new Candidate(component, Jar.read(file)));
      }
    }
  }

  /**
   * Two versions of a library share many classes, so the one that explains most of the jar is taken
   * first. Code that no dependency explains is an error.
   */
  void search(String holder, Jar jar) throws IOException {
    Map<Jar.Checksum, String> unexplained = new HashMap<>(jar.code());
    List<Candidate> related =
        candidates.stream().filter(each -> each.countOf(unexplained.keySet()) > 0).toList();
    while (!unexplained.isEmpty()) {
      Candidate best =
          related.stream()
              .map(each -> new Match(each, each.countOf(unexplained.keySet())))
              .filter(match -> match.files() > 0)
              .max(
                  Comparator.comparingLong(Match::files)
                      .thenComparingInt(match -> -match.candidate().jar().code().size()))
              .orElseThrow(() -> unknownCode(holder, unexplained))
              .candidate();
      unexplained.keySet().removeAll(best.jar().code().keySet());
      add(best, holder);
    }
  }

  List<Library> found() {
    return List.copyOf(found.values());
  }

  private void add(Candidate candidate, String holder) throws IOException {
    Component component = candidate.component();
    Library known = found.get(component.getPurl());
    if (known != null) {
      known.holders().add(holder);
      return;
    }
    String correction = LICENCES_OF_GROUPS.get(component.getGroup());
    if (correction != null) {
      component.setLicenses(Licences.expression(correction));
    }
    // Maven calls a dependency optional to keep it from other modules, but this one ships.
    component.setScope(Component.Scope.REQUIRED);
    ShadedLibraries.in(candidate.jar(), component).forEach(component::addComponent);
    found.put(
        component.getPurl(), new Library(component, candidate.jar().notices().values(), holder));
  }

  private static IOException unknownCode(String holder, Map<Jar.Checksum, String> code) {
    return new IOException(
        holder
            + " holds code of no known dependency, such as "
            + code.values().stream().sorted().limit(3).toList()
            + ": name its library in distribution/inventory/pom.xml");
  }

  private static Path pathOf(PackageURL purl) {
    String classifier =
        Objects.requireNonNullElse(purl.getQualifiers(), Map.<String, String>of())
            .get("classifier");
    return Path.of(
        purl.getNamespace().replace('.', '/'),
        purl.getName(),
        purl.getVersion(),
        purl.getName()
            + "-"
            + purl.getVersion()
            + (classifier == null ? "" : "-" + classifier)
            + ".jar");
  }
}
