package sqlrec.api.function;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/** A table function prepared for its arguments. */
public record TableCall(Output output, Body body) {
  /** What the call gives. */
  public sealed interface Output {}

  /** No table. */
  public record Nothing() implements Output {}

  /** A table with exactly these columns. */
  public record Columns(Schema schema) implements Output {}

  /**
   * A table whose columns show only when it runs. The engine fits it, by name, to the {@code LIKE}
   * clause. With none, in a function body, it runs the call once at compile time on empty tables,
   * with no variables set.
   */
  public record Discovered() implements Output {}

  /** The computation. Many threads call it at once; cancelling interrupts one that may block. */
  @ConsumerType
  @FunctionalInterface
  public interface Body {
    /** Returns null for {@link Nothing}. The engine adds the function's name to errors. */
    @Nullable Table run(FunctionContext context, Arguments arguments);
  }
}
