package sqlrec.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.cyclonedx.model.Component;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MavenLibrariesTest {
  @TempDir Path folder;

  @Test
  void ofTwoVersionsThatShareAClassOnlyTheOneThatShipsIsFound() throws Exception {
    MavenLibraries libraries =
        new MavenLibraries(
            List.of(dependency("1", "Same", "Old"), dependency("2", "Same", "New", "Unused")),
            folder);

    libraries.search("bundle", Jar.read(jar("bundle.jar", "Same", "New", "sqlrec/Ours")));

    assertThat(libraries.found()).map(each -> each.component().getVersion()).containsExactly("2");
  }

  @Test
  void codeOfNoDependencyIsRefusedByName() throws Exception {
    MavenLibraries libraries = new MavenLibraries(List.of(dependency("1", "Known")), folder);
    Jar bundle = Jar.read(jar("bundle.jar", "Known", "Stray"));

    assertThatIOException()
        .isThrownBy(() -> libraries.search("bundle", bundle))
        .withMessageContaining("[Stray.class]");
  }

  private Component dependency(String version, String... classes) throws IOException {
    jar("shop/cart/%s/cart-%1$s.jar".formatted(version), classes);
    Component component = new Component();
    component.setGroup("shop");
    component.setVersion(version);
    component.setPurl("pkg:maven/shop/cart@" + version);
    return component;
  }

  private Path jar(String name, String... classes) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (String type : classes) {
        zip.putNextEntry(new ZipEntry(type + ".class"));
        zip.write(type.getBytes(UTF_8));
      }
    }
    return file;
  }
}
