package sqlrec.runtime.function;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Finds a library that was left out of a jar, before a request does. It follows the classes of the
 * function's own package and no further, since libraries name optional ones that they never load.
 */
final class Linkage {
  private Linkage() {}

  static void check(Class<?> function) throws IOException, ClassNotFoundException {
    Set<Class<?>> seen = new HashSet<>(Set.of(function));
    Deque<Class<?>> waiting = new ArrayDeque<>(seen);
    while (!waiting.isEmpty()) {
      for (String name : classesNamedBy(waiting.remove())) {
        Class<?> named = Class.forName(name, false, function.getClassLoader());
        if (Objects.equals(named.getClassLoader(), function.getClassLoader())
            && named.getPackageName().equals(function.getPackageName())
            && seen.add(named)) {
          waiting.add(named);
        }
      }
    }
  }

  private static List<String> classesNamedBy(Class<?> type) throws IOException {
    List<String> names = new ArrayList<>();
    try (InputStream bytes =
        requireNonNull(
            type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class"))) {
      for (PoolEntry entry : ClassFile.of().parse(bytes.readAllBytes()).constantPool()) {
        if (entry instanceof ClassEntry named && !named.asSymbol().isArray()) {
          names.add(named.asInternalName().replace('/', '.'));
        }
      }
    }
    return names;
  }
}
