package sqlrec.inventory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.cyclonedx.Version;
import org.cyclonedx.exception.GeneratorException;
import org.cyclonedx.exception.ParseException;
import org.cyclonedx.generators.BomGeneratorFactory;
import org.cyclonedx.model.Bom;
import org.cyclonedx.model.Component;
import org.cyclonedx.model.Dependency;
import org.cyclonedx.model.Property;
import org.cyclonedx.parsers.JsonParser;
import org.cyclonedx.util.BomUtils;

/** The CycloneDX document. Each of our jars depends on the libraries that it holds. */
final class Sbom {
  private static final Version FORMAT = Version.VERSION_16;

  private final Bom bom;
  private final Component product;
  private final Dependency ofProduct;
  private final Map<String, Dependency> ofOurJars = new LinkedHashMap<>();

  /** Keeps what Maven says of the product, and drops its components. */
  Sbom(Bom ofMaven) {
    bom = ofMaven;
    product = bom.getMetadata().getComponent();
    product.setLicenses(Licences.expression("Apache-2.0"));
    ofProduct = new Dependency(product.getBomRef());
    bom.setComponents(new ArrayList<>());
    bom.setDependencies(new ArrayList<>(List.of(ofProduct)));
  }

  void addOurs(String holder, Path jar) throws IOException {
    Component component = new Component();
    component.setType(Component.Type.LIBRARY);
    component.setBomRef(holder);
    component.setGroup(product.getGroup());
    component.setName(jar.getFileName().toString().replaceFirst("(-\\d.*)?\\.jar$", ""));
    component.setVersion(product.getVersion());
    component.setLicenses(product.getLicenses());
    component.setHashes(BomUtils.calculateHashes(jar.toFile(), FORMAT));
    add(component, List.of(holder));
    ofProduct.addDependency(new Dependency(holder));
    Dependency held = new Dependency(holder);
    ofOurJars.put(holder, held);
    bom.addDependency(held);
  }

  void add(Library library) {
    add(library.component(), List.copyOf(library.holders()));
    for (String holder : library.holders()) {
      ofOurJars
          .getOrDefault(holder, ofProduct)
          .addDependency(new Dependency(library.component().getBomRef()));
    }
  }

  void write(Path file) throws IOException, GeneratorException {
    Files.writeString(file, BomGeneratorFactory.createJson(FORMAT, bom).toJsonString());
    List<ParseException> faults = new JsonParser().validate(file.toFile(), FORMAT);
    if (!faults.isEmpty()) {
      throw new IOException(file + " is not valid CycloneDX: " + faults);
    }
  }

  private void add(Component component, List<String> holders) {
    for (String holder : holders) {
      Property place = new Property();
      place.setName("sqlrec:path");
      place.setValue(holder);
      component.addProperty(place);
    }
    bom.addComponent(component);
  }
}
