package sqlrec.itest;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;
import org.osgi.annotation.versioning.Version;

/** The API keeps all that each release had. See docs/compatibility.md. */
class ApiBaselineTest {
  private static final String STORE = "@ConsumerType public interface Store { void put(); }";

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("sqlrec.itest.Release#all")
  void theApiBreaksNothingOfAReleaseAndItsVersionsShowWhatIsNew(Release release) throws Exception {
    ApiSurface recorded = new ApiSurface(Files.readString(release.api()));

    assertThat(recorded.text()).contains("INTERFACE sqlrec.api.connector.Connector ");
    assertThat(ApiSurface.of(Installation.bundle("sqlrec.api")).faultsAgainst(recorded)).isEmpty();
  }

  @Test
  void everyPackageIsVersionedAndEveryOpenTypeSaysWhoImplementsIt() throws Exception {
    try (JarFile jar = new JarFile(Installation.bundle("sqlrec.api").toFile())) {
      JavaClasses api =
          new ClassFileImporter()
              .withImportOption(location -> location.contains("!/sqlrec/api/"))
              .importJar(jar);

      assertThat(api)
          .allMatch(type -> type.getPackage().isAnnotatedWith(Export.class))
          .allMatch(type -> type.getPackage().isAnnotatedWith(Version.class));
      classes()
          .that()
          .arePublic()
          .and()
          .haveModifier(JavaModifier.ABSTRACT)
          .and(describe("are not sealed", type -> !type.reflect().isSealed()))
          .should()
          .beAnnotatedWith(ConsumerType.class)
          .orShould()
          .beAnnotatedWith(ProviderType.class)
          .check(api);
    }
  }

  @Test
  void aRemovedMethodFailsEvenInANewMajorVersion() throws Exception {
    assertThat(faults(STORE, STORE.replace("void put();", ""), "2.0.0"))
        .containsExactly("breaks vendors by removing sample.Store put()");
  }

  @Test
  void anAbstractMethodThatVendorsWouldLackFailsEvenInANewMajorVersion() throws Exception {
    assertThat(faults(STORE, STORE.replace("}", "void get(); }"), "2.0.0"))
        .containsExactly("breaks vendors by adding sample.Store get()");
  }

  @Test
  void aTypeThatVendorsImplementCannotBeRelabelled() throws Exception {
    assertThat(faults(STORE, STORE.replace("Consumer", "Provider"), "1.1.0"))
        .singleElement()
        .asString()
        .contains("removing sample.Store", "ConsumerType");
  }

  @Test
  void aCompatibleAdditionAsksForAMinorVersion() throws Exception {
    String grown = STORE.replace("}", "default void get() {} }");

    assertThat(faults(STORE, grown, "1.0.0"))
        .containsExactly("sample has changed, so needs @Version 1.1.0");
    assertThat(faults(STORE, grown, "1.1.0")).isEmpty();
  }

  @Test
  void aTypeThatOnlyTheEngineImplementsMayGainAnAbstractMethod() throws Exception {
    String provided = STORE.replace("Consumer", "Provider");

    assertThat(faults(provided, provided.replace("}", "void get(); }"), "1.1.0")).isEmpty();
  }

  private List<String> faults(String released, String changed, String version) throws Exception {
    return surface(changed, version).faultsAgainst(surface(released, "1.0.0"));
  }

  private ApiSurface surface(String source, String version) throws Exception {
    Path project = Files.createTempDirectory(folder, "api");
    Files.writeString(project.resolve("bnd.bnd"), "Export-Package: sample;version=" + version);
    Files.writeString(
        project.resolve("Store.java"),
        "package sample; import org.osgi.annotation.versioning.*; " + source);
    return ApiSurface.of(new BndProject(project).buildTo(project.resolve("sample.jar")));
  }
}
