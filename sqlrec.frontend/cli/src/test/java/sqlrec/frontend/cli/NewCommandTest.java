package sqlrec.frontend.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NewCommandTest {
  private final StringWriter err = new StringWriter();

  @TempDir Path home;
  @TempDir Path work;

  @BeforeEach
  void install() throws IOException {
    put("distribution/target/kit/sqlrec.api.jar", "api");
    put("distribution/target/kit/sqlrec.testkit.jar", "testkit");
    put("mvnw", "");
    put(".mvn/wrapper/maven-wrapper.properties", "");
  }

  @Test
  void aProjectIsNamedAfterItsExtensionAndCarriesTheKit() throws IOException {
    assertThat(run("connector", "my_store")).isZero();

    String version = new Kit(home).version();
    assertThat(work.resolve("p/src/main/java/com/example/my_store/MyStoreConnector.java"))
        .content()
        .contains("package com.example.my_store;", "return \"my_store\";")
        .doesNotContain("{{");
    assertThat(work.resolve("p/pom.xml")).content().contains(version);
    assertThat(work.resolve("p/kit/sqlrec/sqlrec.api/%s/sqlrec.api-%1$s.jar".formatted(version)))
        .hasContent("api");
  }

  @Test
  void anotherApiHasAnotherVersion() throws IOException {
    String before = new Kit(home).version();
    put("distribution/target/kit/sqlrec.api.jar", "newer");

    assertThat(new Kit(home).version()).isNotEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({"My-Store,NAME is 'My-Store'", "../up,NAME is '../up'", "switch,--package"})
  void aBadNameIsRefusedAndNothingIsWritten(String name, String cause) {
    assertThat(run("function", name)).isOne();

    assertThat(err.toString()).contains(cause);
    assertThat(work).isEmptyDirectory();
  }

  @Test
  void anExistingProjectIsLeftAlone() throws IOException {
    run("function", "decay");
    Files.writeString(work.resolve("p/pom.xml"), "mine");

    assertThat(run("function", "decay")).isOne();
    assertThat(err.toString()).contains("exists already");
    assertThat(work.resolve("p/pom.xml")).hasContent("mine");
  }

  private void put(String name, String content) throws IOException {
    Files.createDirectories(home.resolve(name).getParent());
    Files.writeString(home.resolve(name), content);
  }

  private int run(String kind, String name) {
    Terminal terminal =
        new Terminal(new PrintWriter(new StringWriter()), new PrintWriter(err), false);
    return new Main(new Installation(new ParrotEngine(), home, Map.of(), terminal), List::of)
        .applyAsInt(List.of("new", kind, name, "--dir", work.resolve("p").toString()));
  }
}
