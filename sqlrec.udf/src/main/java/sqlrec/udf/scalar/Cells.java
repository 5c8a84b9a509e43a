package sqlrec.udf.scalar;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.function.FunctionContext;

/** The arguments of one evaluation, read as the types that were declared for them. */
record Cells(FunctionContext context, @Nullable Object[] values) {
  int count() {
    return values.length;
  }

  @Nullable Object orNull(int position) {
    return values[position];
  }

  Object value(int position) {
    return requireNonNull(values[position]);
  }

  String text(int position) {
    return (String) value(position);
  }

  /** An optional argument. */
  String text(int position, String fallback) {
    return position < values.length ? text(position) : fallback;
  }

  /** An integer, or the number behind a DATE or TIMESTAMP. */
  long whole(int position) {
    return ((Number) value(position)).longValue();
  }

  /** An optional argument. */
  long whole(int position, long fallback) {
    return position < values.length ? whole(position) : fallback;
  }

  double real(int position) {
    return ((Number) value(position)).doubleValue();
  }

  /** An optional argument. */
  boolean flag(int position, boolean fallback) {
    return position < values.length ? (Boolean) value(position) : fallback;
  }

  List<?> list(int position) {
    return (List<?>) value(position);
  }

  Map<?, ?> map(int position) {
    return (Map<?, ?>) value(position);
  }
}
