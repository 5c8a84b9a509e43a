package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.annotation.versioning.Version;
import org.osgi.service.component.annotations.Component;

/** A folder of Java sources with a {@code bnd.bnd}, built against today's API as a vendor would. */
record BndProject(Path folder) {
  /** Leaves the classes beside the jar. */
  Path buildTo(Path jar) throws Exception {
    Path classes = Files.createTempDirectory(jar.getParent(), "classes");
    List<File> libraries =
        List.of(
            Installation.bundle("sqlrec.api").toFile(),
            jarOf(Component.class),
            jarOf(Version.class));
    compile(libraries, classes);
    try (Builder builder = new Builder()) {
      builder.setProperties(folder.resolve("bnd.bnd").toFile());
      builder.addClasspath(classes.toFile());
      builder.addClasspath(libraries);
      builder.build().write(jar.toFile());
      assertThat(builder.getErrors()).isEmpty();
    }
    return jar;
  }

  private void compile(List<File> libraries, Path classes) throws Exception {
    String classPath =
        libraries.stream().map(File::toString).collect(Collectors.joining(File.pathSeparator));
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-cp", classPath, "-d", classes.toString()));
    try (Stream<Path> files = Files.walk(folder)) {
      files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(arguments::add);
    }
    StringWriter log = new StringWriter();
    PrintWriter out = new PrintWriter(log);
    int exitCode =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(out, out, arguments.toArray(String[]::new));
    assertThat(exitCode).as(log.toString()).isZero();
  }

  private static File jarOf(Class<?> type) throws Exception {
    return new File(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
