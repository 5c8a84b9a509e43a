package sqlrec.inventory;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.cyclonedx.model.Component;
import org.cyclonedx.model.License;
import org.cyclonedx.model.LicenseChoice;
import org.cyclonedx.model.license.Expression;
import org.cyclonedx.util.LicenseResolver;

/** The licences of components, by their SPDX names where they have one. */
final class Licences {
  private static final Pattern COPYLEFT =
      Pattern.compile(
          "(?i)GPL|General Public|\\b(EPL|MPL|CDDL|EUPL|SSPL|CPL|OSL|OFL)\\b|CC-BY-SA"
              + "|(Eclipse|Mozilla) Public|Common Development");

  private Licences() {}

  static List<String> of(Component component) {
    LicenseChoice choice = component.getLicenses();
    if (choice == null) {
      return List.of();
    }
    if (choice.getExpression() != null) {
      return List.of(choice.getExpression().getValue());
    }
    return Objects.requireNonNullElse(choice.getLicenses(), List.<License>of()).stream()
        .map(licence -> licence.getId() == null ? licence.getName() : licence.getId())
        .toList();
  }

  static LicenseChoice expression(String spdx) {
    LicenseChoice choice = new LicenseChoice();
    choice.setExpression(new Expression(spdx));
    return choice;
  }

  static boolean anyIsCopyleft(Component component) {
    return of(component).stream().anyMatch(name -> COPYLEFT.matcher(name).find());
  }

  static Optional<String> standardText(String spdxId) throws IOException {
    try (InputStream text =
        LicenseResolver.class.getResourceAsStream("/licenses/" + spdxId + ".txt")) {
      return text == null
          ? Optional.empty()
          : Optional.of(new String(text.readAllBytes(), StandardCharsets.UTF_8));
    }
  }
}
