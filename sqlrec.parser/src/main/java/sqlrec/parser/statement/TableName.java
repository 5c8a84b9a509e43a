package sqlrec.parser.statement;

import org.jspecify.annotations.Nullable;

/** A table's name, with its database if one was written. */
public record TableName(@Nullable Name database, Name table) {}
