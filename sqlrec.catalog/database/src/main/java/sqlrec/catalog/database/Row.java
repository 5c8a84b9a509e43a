package sqlrec.catalog.database;

/**
 * A definition as its table holds it.
 *
 * @param database a table's or Java function's database, otherwise empty
 * @param content DDL, a function's statements as JSON, or the name of an API's function
 */
record Row(String database, String name, String content) {}
