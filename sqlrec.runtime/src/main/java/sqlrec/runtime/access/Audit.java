package sqlrec.runtime.access;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The log of who changed what. It holds names only, since a definition's text may hold secrets. */
public final class Audit {
  private static final Logger LOG = LoggerFactory.getLogger("sqlrec.audit");

  private Audit() {}

  /** A name with a line break in it cannot pass for another entry. */
  public static void record(String who, String what) {
    LOG.info((who + " " + what).replaceAll("\\R|\\p{Cntrl}", " "));
  }
}
