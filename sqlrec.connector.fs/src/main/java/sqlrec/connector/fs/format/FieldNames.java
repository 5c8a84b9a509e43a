package sqlrec.connector.fs.format;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.table.Schema;
import sqlrec.connector.fs.location.DataFile;

/** Notes the declared columns that a file of named fields lacks. */
public final class FieldNames {
  private static final Logger LOG = LoggerFactory.getLogger(FieldNames.class);

  private FieldNames() {}

  public static void warnOfAbsent(DataFile file, Schema schema, BitSet present) {
    List<String> absent =
        IntStream.range(0, schema.size())
            .filter(column -> !present.get(column))
            .mapToObj(schema::name)
            .toList();
    if (!absent.isEmpty()) {
      LOG.warn("{} has no fields {}, so they are NULL", file.name(), absent);
    }
  }
}
