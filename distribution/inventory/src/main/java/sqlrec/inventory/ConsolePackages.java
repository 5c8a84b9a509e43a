package sqlrec.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.cyclonedx.model.Component;

/** The npm packages that esbuild read to make the console's pages. */
final class ConsolePackages {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern PACKAGE = Pattern.compile(".*node_modules/(@[^/]+/)?[^/]+");

  private ConsolePackages() {}

  static List<Library> of(Path module, String holder) throws IOException {
    if (!Files.exists(module.resolve("target/classes/web"))) {
      System.err.println(
          "sqlrec: this archive lacks the console's pages, since the build had no Node");
      return List.of();
    }
    Set<String> folders = new TreeSet<>();
    JsonNode inputs = JSON.readTree(module.resolve("target/web.json").toFile()).path("inputs");
    for (var input : inputs.properties()) {
      Matcher folder = PACKAGE.matcher(input.getKey());
      if (folder.lookingAt()) {
        folders.add(folder.group());
      }
    }
    List<Library> packages = new ArrayList<>();
    for (String name : folders) {
      Path folder = module.resolve(name);
      packages.add(new Library(component(folder), notices(folder), holder));
    }
    return packages;
  }

  private static Component component(Path folder) throws IOException {
    JsonNode manifest = JSON.readTree(folder.resolve("package.json").toFile());
    Component component = new Component();
    component.setType(Component.Type.LIBRARY);
    component.setName(manifest.path("name").asText());
    component.setVersion(manifest.path("version").asText());
    component.setPurl(
        "pkg:npm/" + component.getName().replace("@", "%40") + "@" + component.getVersion());
    component.setBomRef(component.getPurl());
    if (manifest.path("license").isTextual()) {
      component.setLicenses(Licences.expression(manifest.path("license").asText()));
    }
    return component;
  }

  private static List<String> notices(Path folder) throws IOException {
    List<String> notices = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        if (file.getFileName().toString().matches("(?i)(licen[cs]e|notice).*")) {
          notices.add(Files.readString(file));
        }
      }
    }
    return notices;
  }
}
