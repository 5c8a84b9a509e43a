package sqlrec.api.model;

import java.util.Map;

/**
 * One run of a trainer. The paths in its configuration are absolute, and local or mounted. The
 * engine moves the output to its checkpoint once the job has succeeded.
 *
 * @param name {@code <model>-<checkpoint>}, with {@code -export} or {@code -import} after it for
 *     those; any characters may be in it
 * @param verb {@code train}, {@code export} or {@code import}
 * @param config the JSON text of {@code pipeline.config}: {@code format}, which is 1; {@code type};
 *     {@code columns}, each with {@code name} and {@code type}; {@code options}, as strings; {@code
 *     data}, a list of Parquet files; {@code base}, a checkpoint's folder or null; {@code output},
 *     an empty folder; and for an import {@code file}. The files hold the declared columns in their
 *     declared types, then those others that the option {@code label_columns} names.
 * @param options the same options, for those that the platform reads
 */
public record Job(
    String name, Trainer trainer, String verb, String config, Map<String, String> options) {
  public Job {
    options = Map.copyOf(options);
  }
}
