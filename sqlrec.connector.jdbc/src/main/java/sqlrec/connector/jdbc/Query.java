package sqlrec.connector.jdbc;

import java.util.List;

/** A {@code SELECT}, and the condition that has its parameters. */
record Query(String sql, Condition condition) {
  static Query where(RemoteTable table, Condition condition) {
    return new Query(table.select() + " WHERE " + condition.sql(), condition);
  }

  /** The keys are distinct. */
  static Query byKeys(RemoteTable table, RemoteColumn key, List<Object> keys) {
    if (table.flavor() != Flavor.H2
        || key.stored() != StoredType.INTEGER
        || !key.declared().kind().isInteger()) {
      return where(table, Condition.in(key, keys));
    }
    // H2 compares each row that it finds with every parameter of an IN.
    Condition join =
        Condition.of(
            "TABLE(\"sought key\" BIGINT = ?) ON \"sought key\" = " + key.sql(),
            key,
            keys.toArray());
    return new Query(table.select() + " JOIN " + join.sql(), join);
  }
}
