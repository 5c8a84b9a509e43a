package sqlrec.connector.fs.time;

/** The order of day, month and year in a date. */
public enum DateOrder {
  DMY,
  MDY,
  YMD
}
