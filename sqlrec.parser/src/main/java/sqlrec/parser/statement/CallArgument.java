package sqlrec.parser.statement;

import org.jspecify.annotations.Nullable;

/** An argument of {@code CALL}, or what names its function. */
public sealed interface CallArgument {
  /** An identifier: a cache table, or the function's name. */
  record Named(Name name) implements CallArgument {}

  /** A string, or a bare number as written. */
  record Literal(String value) implements CallArgument {}

  /** {@code GET(name)}, or with a fallback {@code GET_OR_DEFAULT(name, fallback)}. */
  record Variable(String name, @Nullable String fallback) implements CallArgument {}
}
