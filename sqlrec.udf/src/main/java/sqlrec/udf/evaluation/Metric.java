package sqlrec.udf.evaluation;

import java.util.Locale;

/** A measure of one user's list, from 0 to 1. */
enum Metric {
  NDCG,
  PRECISION,
  RECALL,
  MAP;

  String columnName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
