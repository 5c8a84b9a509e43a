package sqlrec.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Loads its own copy of a connector and its libraries, as a version of its bundle would. */
final class BundleLoader extends ClassLoader {
  private final List<String> sharedPackages;

  BundleLoader(ClassLoader parent, List<String> sharedPackages) {
    super(parent);
    this.sharedPackages = sharedPackages;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    String file = name.replace('.', '/') + ".class";
    if (sharedPackages.stream().anyMatch(shared -> name.startsWith(shared + "."))
        || getPlatformClassLoader().getResource(file) != null) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      try (InputStream in = getParent().getResourceAsStream(file)) {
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
}
