package sqlrec.testkit;

/** What {@link ConnectorSuite} expects of a connector unless it opts out. */
public enum Capability {
  /** {@code StoredTable.scan} gives the rows. */
  SCAN,
  /** Tables implement {@code KeyLookup}. */
  LOOKUP,
  /** Tables implement {@code FilteredScan}. */
  FILTER,
  /** Tables implement {@code Writable}. */
  INSERT,
  /** An insert replaces the row that has its key. */
  UPSERT,
  UPDATE_AND_DELETE,
  /** A table needs no primary key. */
  KEYLESS,
  /** Rows in a table with no key can be updated and deleted. */
  KEYLESS_CHANGES,
  /** The store is a server, which may be down. */
  SERVER
}
