import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;

/** Hive 3 casts its own loader to this kind, which the JDK's has not been since Java 8. */
public final class UrlSystemLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  public UrlSystemLoader(ClassLoader usual) throws MalformedURLException {
    super(new URL[0], usual.getParent());
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      addURL(new File(entry).toURI().toURL());
    }
  }
}
