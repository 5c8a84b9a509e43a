package sqlrec.inventory;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.cyclonedx.model.Component;
import org.cyclonedx.model.ExternalReference;

/** The text of THIRD-PARTY-NOTICES.txt. */
final class Notices {
  private static final String OPENING =
      """
      SQLRec is under the Apache License 2.0, which is in LICENSE. This archive also holds the work
      of the projects below, whole or in part, each under its own terms. No library's code has been
      changed. A Java library's source is on Maven Central, under the name and version given here.

      The Java runtime's terms are in runtime/legal, and those of a Javadoc jar's scripts and fonts
      are in its folder legal. kit/mvnw is the Apache Maven Wrapper, under the Apache License 2.0.
      """;

  private final StringBuilder text = new StringBuilder(OPENING);

  private Notices() {}

  static String of(List<Library> libraries) throws IOException {
    Notices notices = new Notices();
    notices.heading("Copyleft: those that are offered under at least one such licence");
    libraries.stream().filter(Notices::hasCopyleft).forEach(notices::describe);
    notices.heading("All others");
    libraries.stream().filter(library -> !hasCopyleft(library)).forEach(notices::describe);
    notices.addOwnTexts(libraries);
    notices.addStandardTexts(libraries);
    return notices.text.toString();
  }

  private void describe(Library library) {
    Component component = library.component();
    text.append(title(component)).append('\n');
    field("Licence", String.join("; ", Licences.of(component)));
    field("In", String.join(", ", library.holders()));
    Objects.requireNonNullElse(component.getExternalReferences(), List.<ExternalReference>of())
        .stream()
        .filter(link -> link.getType() == ExternalReference.Type.WEBSITE)
        .forEach(link -> field("Home", link.getUrl()));
    for (Component inner : shadedIn(component)) {
      List<String> licences = Licences.of(inner);
      field("Holds", title(inner) + (licences.isEmpty() ? "" : " " + licences));
    }
    text.append('\n');
  }

  /** Many libraries carry the same file, which is printed once. */
  private void addOwnTexts(List<Library> libraries) {
    Map<String, Set<String>> owners = new LinkedHashMap<>();
    for (Library library : libraries) {
      for (String notice : library.notices()) {
        owners
            .computeIfAbsent(notice.replace("\r", "").strip(), _ -> new LinkedHashSet<>())
            .add(title(library.component()));
      }
    }
    owners.forEach(
        (notice, titles) -> {
          heading("From " + String.join("\nand ", titles));
          text.append(notice).append('\n');
        });
  }

  private void addStandardTexts(List<Library> libraries) throws IOException {
    Set<String> ids = new TreeSet<>();
    for (Library library : libraries) {
      for (String expression : Licences.of(library.component())) {
        ids.addAll(List.of(expression.split("[ ()]+")));
      }
    }
    for (String id : ids) {
      Licences.standardText(id)
          .ifPresent(
              standard -> {
                heading("The standard text of " + id);
                text.append(standard.strip()).append('\n');
              });
    }
  }

  private void heading(String title) {
    String rule = "=".repeat(100);
    text.append(String.join("\n", "", rule, title, rule, "", ""));
  }

  private void field(String name, String value) {
    text.append("  ").append(name).append(": ").append(value).append('\n');
  }

  private static boolean hasCopyleft(Library library) {
    return Licences.anyIsCopyleft(library.component())
        || shadedIn(library.component()).stream().anyMatch(Licences::anyIsCopyleft);
  }

  private static List<Component> shadedIn(Component component) {
    return Objects.requireNonNullElse(component.getComponents(), List.of());
  }

  private static String title(Component component) {
    String group = component.getGroup() == null ? "" : component.getGroup() + ":";
    return group + component.getName() + " " + component.getVersion();
  }
}
