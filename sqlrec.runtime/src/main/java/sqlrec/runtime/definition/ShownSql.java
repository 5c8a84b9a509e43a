package sqlrec.runtime.definition;

import sqlrec.runtime.extension.Extensions;
import sqlrec.runtime.secret.Placeholders;
import sqlrec.runtime.secret.SecretArguments;

/** Masks the secrets in a statement, be they options, variables or a function's arguments. */
public record ShownSql(Extensions extensions) {
  public String of(String statement) {
    return DdlText.maskedSql(
        new SecretArguments(extensions.tableFunctions(), Placeholders.masking())
            .hide("", statement));
  }
}
