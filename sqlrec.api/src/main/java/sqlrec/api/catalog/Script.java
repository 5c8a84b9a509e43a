package sqlrec.api.catalog;

import sqlrec.api.SqlText;

/**
 * Statements that make any number of whole definitions.
 *
 * @param database the database of tables that the text does not qualify
 */
public record Script(SqlText text, String database) {}
