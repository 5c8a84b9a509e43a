package sqlrec.runtime.session;

import sqlrec.api.table.Table;

/** A session's cache table, and the statement that made it. */
record CachedTable(String name, Table rows, String statement) {}
