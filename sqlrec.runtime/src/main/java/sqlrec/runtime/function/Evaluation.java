package sqlrec.runtime.function;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Method;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import sqlrec.api.function.FunctionContext;
import sqlrec.api.function.RequestContext;

/** One {@code evaluate} method, and the object to call it on. */
record Evaluation(Object instance, Method method) {
  static boolean isContext(Class<?> parameter) {
    return parameter == RequestContext.class || parameter == FunctionContext.class;
  }

  /** Libraries inside the jar look for their parts through the thread's class loader. */
  @Nullable Object call(@Nullable Object[] arguments) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(instance.getClass().getClassLoader());
    try {
      return method.invoke(instance, arguments);
    } catch (ReflectiveOperationException failure) {
      throw Faults.explain(failure);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Override
  public String toString() {
    String parameters =
        Arrays.stream(method.getParameterTypes()).map(Class::getSimpleName).collect(joining(", "));
    return "evaluate("
        + (method.isVarArgs() ? parameters.replaceFirst("\\[]$", "...") : parameters)
        + ")";
  }
}
