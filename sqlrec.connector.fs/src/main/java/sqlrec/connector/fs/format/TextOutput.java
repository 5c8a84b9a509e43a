package sqlrec.connector.fs.format;

import java.nio.charset.Charset;
import sqlrec.api.table.Table;

/** A format that has a line for each row. */
public interface TextOutput {
  Charset charset();

  /** The first line of a file, or nothing. */
  String header();

  /** With its line break. */
  String line(Table rows, int row);
}
