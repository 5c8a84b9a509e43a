package sqlrec.parser.statement;

import org.apache.calcite.sql.SqlNode;
import sqlrec.api.SqlText;

/**
 * A query or a write as Calcite parsed it. Validation rewrites the tree, so it is compiled once; to
 * compile a statement again, parse it again. Its positions are relative to {@code source}.
 */
public record SyntaxTree(SqlNode root, SqlText source) {}
