package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.itest.Shell.Outcome;

/** Follows docs/extensions.md, outside the repository. */
@Tag("heavy")
@Timeout(600)
class VendorKitTest {
  @TempDir Path folder;

  @Test
  void aNewFunctionProjectBuilds() throws Exception {
    assertThat(build("function", "decay")).exists();
  }

  @Test
  void aNewConnectorProjectBuilds() throws Exception {
    assertThat(build("connector", "my_store")).exists();
  }

  private Path build(String kind, String name) throws Exception {
    Outcome written = Shell.in(folder).sqlrec("new", kind, name);
    assertThat(written.exitCode()).as(written.err()).isZero();

    Path project = folder.resolve(name);
    Outcome built =
        Shell.in(project)
            .with("JAVA_HOME", System.getProperty("java.home"))
            .run(project.resolve("mvnw"), "--batch-mode", "--no-transfer-progress", "package");
    assertThat(built.exitCode()).as(built.out() + built.err()).isZero();
    assertThat(built.out()).containsPattern("Tests run: [1-9]\\d*, Failures: 0, Errors: 0");
    return project.resolve("target/" + name + ".jar");
  }
}
