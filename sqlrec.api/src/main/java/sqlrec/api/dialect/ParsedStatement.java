package sqlrec.api.dialect;

import org.osgi.annotation.versioning.ProviderType;
import sqlrec.api.SqlText;

/**
 * A statement on its way from a dialect to the compiler. Dialects get them from the parser bundle.
 */
@ProviderType
public interface ParsedStatement {
  /** The text that it was parsed from. */
  SqlText source();
}
