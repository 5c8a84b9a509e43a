package sqlrec.inventory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.cyclonedx.model.Bom;
import org.cyclonedx.model.Component;
import org.cyclonedx.parsers.JsonParser;

/** Writes sbom.cdx.json and THIRD-PARTY-NOTICES.txt in an installed folder. */
public final class Inventory {
  private Inventory() {}

  /**
   * Takes the folder, the CycloneDX plugin's list of all dependencies, Maven's local repository and
   * the console's module.
   */
  public static void main(String[] arguments) throws Exception {
    Path installation = Path.of(arguments[0]);
    Bom dependencies = new JsonParser().parse(Path.of(arguments[1]).toFile());
    MavenLibraries maven = new MavenLibraries(dependencies.getComponents(), Path.of(arguments[2]));
    Sbom sbom = new Sbom(dependencies);
    List<Library> libraries = new ArrayList<>(List.of(runtime()));
    for (Path jar : jarsOf(installation)) {
      String holder = installation.relativize(jar).toString().replace('\\', '/');
      maven.search(holder, Jar.read(jar));
      if (holder.matches(".*/(sqlrec\\.|distribution-).*")) {
        sbom.addOurs(holder, jar);
      }
      if (holder.startsWith("bundles/sqlrec.frontend.console-")) {
        libraries.addAll(ConsolePackages.of(Path.of(arguments[3]), holder));
      }
    }
    libraries.addAll(1, maven.found());
    for (Library library : libraries) {
      if (Licences.of(library.component()).isEmpty()) {
        throw new IOException(library.component().getPurl() + " ships, and names no licence");
      }
      sbom.add(library);
    }
    sbom.write(installation.resolve("sbom.cdx.json"));
    Files.writeString(installation.resolve("THIRD-PARTY-NOTICES.txt"), Notices.of(libraries));
  }

  private static List<Path> jarsOf(Path installation) throws IOException {
    try (Stream<Path> files = Files.walk(installation)) {
      return files
          .filter(file -> file.toString().endsWith(".jar"))
          .filter(file -> !file.startsWith(installation.resolve("runtime")))
          .sorted()
          .toList();
    }
  }

  /** It is linked from the JDK that runs this. */
  private static Library runtime() {
    Component component = new Component();
    component.setType(Component.Type.PLATFORM);
    component.setBomRef("runtime");
    component.setName("OpenJDK");
    component.setPublisher(System.getProperty("java.vendor"));
    component.setVersion(Runtime.version().toString());
    component.setLicenses(Licences.expression("GPL-2.0-only WITH Classpath-exception-2.0"));
    String source =
        "The runtime is linked from OpenJDK %s, as built by %s (%s), who publish its source."
            .formatted(
                Runtime.version(), component.getPublisher(), System.getProperty("java.vendor.url"));
    return new Library(component, List.of(source), "runtime");
  }
}
