package sqlrec.parser.flink;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;

/**
 * Loads Flink, its Calcite and the code that uses them from this bundle's resources. They cannot
 * share a loader with the engine's Calcite, whose classes have the same names.
 */
final class IsolatingLoader extends ClassLoader {
  static final String ISOLATED_PACKAGE = "sqlrec.parser.flink.isolated.";

  /** Under META-INF, so that neither bnd nor JPMS takes its folders for packages. */
  private static final String LIBRARY_FOLDER = "META-INF/flink-parser/";

  static {
    registerAsParallelCapable();
  }

  IsolatingLoader() {
    super("flink-parser", IsolatingLoader.class.getClassLoader());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    boolean isLibrary = name.startsWith("org.apache.") || name.startsWith("com.google.");
    if (!isLibrary && !name.startsWith(ISOLATED_PACKAGE)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      String path = name.replace('.', '/');
      return loaded != null
          ? loaded
          : define(name, isLibrary ? LIBRARY_FOLDER + path + ".bytes" : path + ".class");
    }
  }

  /** The parsers' messages are resource bundles. */
  @Override
  public URL getResource(String name) {
    return getParent().getResource(LIBRARY_FOLDER + name);
  }

  private Class<?> define(String name, String resource) throws ClassNotFoundException {
    try (InputStream in = getParent().getResourceAsStream(resource)) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = in.readAllBytes();
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
