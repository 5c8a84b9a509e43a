package sqlrec.api.engine;

import sqlrec.api.catalog.Definition;

/** One definition that {@link Engine#apply} created or replaced. */
public record Change(Definition.Key key, boolean replaced) {}
