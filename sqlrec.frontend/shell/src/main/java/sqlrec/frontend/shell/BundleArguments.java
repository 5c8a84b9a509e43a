package sqlrec.frontend.shell;

import java.util.Arrays;
import java.util.Comparator;
import org.apache.felix.service.command.Converter;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;

/** Lets a command that takes a bundle, such as {@code inspect}, be given its id or its name. */
@Component
public final class BundleArguments implements Converter {
  private final BundleContext context;

  @Activate
  public BundleArguments(BundleContext context) {
    this.context = context;
  }

  @Override
  public @Nullable Object convert(Class<?> wanted, Object given) {
    String word = given.toString();
    return wanted != Bundle.class
        ? null
        : Arrays.stream(context.getBundles())
            .filter(
                each ->
                    word.equals(Long.toString(each.getBundleId()))
                        || word.equals(each.getSymbolicName()))
            .max(Comparator.naturalOrder())
            .orElse(null);
  }

  @Override
  public @Nullable CharSequence format(Object target, int level, Converter escape) {
    return null;
  }
}
