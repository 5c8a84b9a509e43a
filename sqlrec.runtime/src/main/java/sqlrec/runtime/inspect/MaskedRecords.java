package sqlrec.runtime.inspect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.DdlText;
import sqlrec.runtime.definition.ModelEntries;
import sqlrec.runtime.secret.SecretText;

/** Copies of checkpoints' and services' records that may be shown. */
record MaskedRecords(ModelEntries models) {
  /** YAML, and the JSON inside it, spell these as they are. Others they may escape or fold. */
  private static final Pattern NEVER_ESCAPED = Pattern.compile("[\\w.+=@:~/-]+");

  ModelRecord.Checkpoint of(ModelRecord.Checkpoint stored) {
    List<String> secrets = secretsIn(stored.modelDdl(), stored.ddl());
    return new ModelRecord.Checkpoint(
        stored.model(),
        stored.name(),
        statement(models.shown(stored.modelDdl())),
        statement(stored.ddl()),
        stored.isExport(),
        manifest(stored.manifest(), secrets),
        stored.status(),
        stored.metrics(),
        without(secrets, stored.failure()),
        stored.createdAt(),
        stored.updatedAt());
  }

  ModelRecord.Service of(ModelRecord.Service stored) {
    return new ModelRecord.Service(
        stored.name(),
        stored.model(),
        statement(models.shown(stored.modelDdl())),
        stored.checkpoint(),
        statement(stored.ddl()),
        manifest(stored.manifest(), secretsIn(stored.modelDdl(), stored.ddl())),
        DdlText.masked("url", stored.url()),
        stored.createdAt(),
        stored.updatedAt());
  }

  private static String manifest(String yaml, List<String> secrets) {
    return yaml.isEmpty() || secrets.stream().allMatch(NEVER_ESCAPED.asMatchPredicate())
        ? without(secrets, yaml)
        : "# Not shown, since it may hold a secret.\n";
  }

  private static String without(List<String> secrets, String text) {
    for (String secret : secrets) {
      text = text.replace(secret, SecretText.MASK);
    }
    return text;
  }

  private String statement(String ddl) {
    return DdlText.maskedIn(ddl, optionsOf(ddl));
  }

  /** Longest first, since one may be a part of another. */
  private List<String> secretsIn(String... statements) {
    List<String> secrets = new ArrayList<>();
    for (String statement : statements) {
      for (Map.Entry<String, String> option : optionsOf(statement).entrySet()) {
        String _ =
            SecretText.replace(
                option.getKey(),
                option.getValue(),
                secret -> {
                  secrets.add(secret);
                  return secret;
                });
      }
    }
    secrets.removeIf(String::isEmpty);
    secrets.sort(Comparator.comparingInt(String::length).reversed());
    return secrets;
  }

  private Map<String, String> optionsOf(String ddl) {
    return switch (models.extensions().parse(SqlText.of(ddl))) {
      case Statement.CreateModel create -> create.options();
      case Statement.CreateService create -> create.options();
      case Statement.TrainModel train -> train.options();
      case Statement.ExportModel export -> export.options();
      case Statement.ImportModel imported -> imported.options();
      default -> Map.of();
    };
  }
}
