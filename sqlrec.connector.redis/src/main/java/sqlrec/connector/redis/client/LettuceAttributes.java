package sqlrec.connector.redis.client;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.protocol.MaintenanceAwareConnectionWatchdog;
import io.netty.util.AttributeKey;
import io.netty.util.ConstantPool;
import java.lang.reflect.Field;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lettuce registers a channel attribute in a way that Netty allows once per process, and Netty
 * outlives this bundle. Each version of the bundle therefore frees the name before it takes it.
 */
final class LettuceAttributes {
  private static final String NAME = "rebindAddress";

  private LettuceAttributes() {}

  /** Earlier versions keep their own key. Calling it again does no harm. */
  static void claim() {
    try {
      Object pool = requireNonNull(read(AttributeKey.class, "pool", null));
      // Two versions may connect for the first time at the same moment.
      synchronized (pool) {
        ((Map<?, ?>) read(ConstantPool.class, "constants", pool)).remove(NAME);
        requireNonNull(MaintenanceAwareConnectionWatchdog.REBIND_ATTRIBUTE);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this Netty keeps its attribute names elsewhere", e);
    }
  }

  private static Object read(Class<?> owner, String name, @Nullable Object instance)
      throws ReflectiveOperationException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(instance);
  }
}
