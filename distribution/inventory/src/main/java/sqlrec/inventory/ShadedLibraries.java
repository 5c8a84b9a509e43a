package sqlrec.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.xml.XmlMapper;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.cyclonedx.model.Component;
import org.cyclonedx.model.License;
import org.cyclonedx.model.LicenseChoice;

/** The libraries that a library's own makers copied into it, as far as they left their POMs. */
final class ShadedLibraries {
  private static final XmlMapper XML = new XmlMapper();

  private ShadedLibraries() {}

  static List<Component> in(Jar jar, Component outer) throws IOException {
    List<Component> shaded = new ArrayList<>();
    for (Map.Entry<String, String> file : jar.poms().entrySet()) {
      if (file.getKey().endsWith(".properties")) {
        Component inner = identified(file.getValue());
        String pom = jar.poms().get(file.getKey().replace("pom.properties", "pom.xml"));
        if (pom != null && !inner.getGroup().equals(outer.getGroup())) {
          addLicences(inner, XML.readTree(pom));
          shaded.add(inner);
        }
      }
    }
    return shaded;
  }

  private static Component identified(String pomProperties) throws IOException {
    Properties pom = new Properties();
    pom.load(new StringReader(pomProperties));
    Component component = new Component();
    component.setType(Component.Type.LIBRARY);
    component.setGroup(pom.getProperty("groupId"));
    component.setName(pom.getProperty("artifactId"));
    component.setVersion(pom.getProperty("version"));
    component.setPurl(
        "pkg:maven/%s/%s@%s"
            .formatted(component.getGroup(), component.getName(), component.getVersion()));
    return component;
  }

  /** A POM that inherits its licence names none. */
  private static void addLicences(Component component, JsonNode pom) {
    LicenseChoice choice = new LicenseChoice();
    for (String name : pom.path("licenses").findValuesAsText("name")) {
      License licence = new License();
      licence.setName(name.strip().replaceAll("\\s+", " "));
      choice.addLicense(licence);
      component.setLicenses(choice);
    }
  }
}
