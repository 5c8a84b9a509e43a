package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DescriptorsTest {
  @ParameterizedTest
  @MethodSource("sqlrec.itest.Installation#ourBundles")
  void aBundleIsAJpmsModuleOfTheSameNameThatExportsNoLibrary(Path bundle) throws IOException {
    try (JarFile jar = new JarFile(bundle.toFile())) {
      String name = jar.getManifest().getMainAttributes().getValue("Bundle-SymbolicName");
      JarEntry entry = jar.getJarEntry("module-info.class");
      assertThat(entry).as("descriptor").isNotNull();

      ModuleDescriptor descriptor = ModuleDescriptor.read(jar.getInputStream(entry));

      assertThat(descriptor.name()).isEqualTo(name);
      assertThat(descriptor.exports()).allMatch(export -> export.source().startsWith(name));
    }
  }
}
