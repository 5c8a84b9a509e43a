package sqlrec.api.table;

/** The kinds of SQL type, each with the Java class of its cells. Later releases add constants. */
public enum TypeKind {
  /** {@link Boolean}; 0 or 1 as a long. */
  BOOLEAN(Storage.LONG),
  /** {@link Byte}. */
  TINYINT(Storage.LONG),
  /** {@link Short}. */
  SMALLINT(Storage.LONG),
  /** {@link Integer}. */
  INTEGER(Storage.LONG),
  /** {@link Long}. */
  BIGINT(Storage.LONG),
  /** {@link Float}: 32 bits. */
  FLOAT(Storage.DOUBLE),
  /** {@link Double}. */
  DOUBLE(Storage.DOUBLE),
  /** {@link java.math.BigDecimal}, at the type's scale. */
  DECIMAL(Storage.OBJECT),
  /** {@link String}. */
  VARCHAR(Storage.OBJECT),
  /** A {@link java.nio.ByteBuffer} whose content and position nobody changes. */
  VARBINARY(Storage.OBJECT),
  /** {@link Integer} days since 1970-01-01. */
  DATE(Storage.LONG),
  /** {@link Integer} milliseconds since midnight. */
  TIME(Storage.LONG),
  /** {@link Long} milliseconds since 1970-01-01 00:00 UTC. */
  TIMESTAMP(Storage.LONG),
  /** A {@link java.util.List} that nobody changes; for floats often a {@link FloatVector}. */
  ARRAY(Storage.OBJECT),
  /** A {@link java.util.Map} that nobody changes. */
  MAP(Storage.OBJECT),
  /** A {@link java.util.List} of the fields' values. */
  ROW(Storage.OBJECT),
  /** The type of a bare NULL: it has no other value. */
  NULL(Storage.OBJECT);

  /** How a {@link Column} holds its values. */
  public enum Storage {
    LONG,
    DOUBLE,
    OBJECT
  }

  private final Storage storage;

  TypeKind(Storage storage) {
    this.storage = storage;
  }

  public Storage storage() {
    return storage;
  }

  public boolean isInteger() {
    return this == TINYINT || this == SMALLINT || this == INTEGER || this == BIGINT;
  }

  public boolean isNumber() {
    return isInteger() || storage == Storage.DOUBLE || this == DECIMAL;
  }
}
