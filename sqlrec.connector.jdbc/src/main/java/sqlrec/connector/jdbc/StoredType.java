package sqlrec.connector.jdbc;

import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.DataType;

/** A column's type in the database, which need not be the declared one. */
enum StoredType {
  BOOLEAN,
  INTEGER,
  DECIMAL,
  REAL,
  DOUBLE,
  TEXT,
  /** CHAR and its like, where only equality means what it does for other text. */
  PADDED_TEXT,
  UUID,
  BINARY,
  DATE,
  TIME,
  TIMESTAMP,
  ZONED_TIMESTAMP,
  ARRAY,
  /** JSON, an enum or anything else that is read and written as text. */
  OTHER;

  private static final Set<String> POSTGRES_TEXT = Set.of("text", "varchar");

  static StoredType of(Flavor flavor, int jdbcType, String typeName) {
    String name = typeName.toLowerCase(Locale.ROOT);
    return switch (name) {
      case "uuid" -> UUID;
      case "timestamptz" -> ZONED_TIMESTAMP;
      case "json", "money", "timetz", "inet4", "inet6" -> OTHER;
      case "bigint unsigned" -> DECIMAL;
      default -> byNumber(flavor, jdbcType, name);
    };
  }

  private static StoredType byNumber(Flavor flavor, int jdbcType, String name) {
    return switch (jdbcType) {
      case Types.BOOLEAN -> BOOLEAN;
      case Types.BIT -> !name.equals("bit") ? BOOLEAN : flavor == Flavor.MYSQL ? INTEGER : OTHER;
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> INTEGER;
      case Types.NUMERIC, Types.DECIMAL -> DECIMAL;
      case Types.REAL -> REAL;
      case Types.FLOAT, Types.DOUBLE -> DOUBLE;
      // Some databases cannot compare it.
      case Types.LONGVARCHAR -> flavor == Flavor.STANDARD ? OTHER : TEXT;
      case Types.VARCHAR, Types.NVARCHAR ->
          flavor != Flavor.POSTGRES || POSTGRES_TEXT.contains(name) ? TEXT : OTHER;
      case Types.CHAR, Types.NCHAR -> PADDED_TEXT;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> BINARY;
      case Types.DATE -> DATE;
      case Types.TIME -> TIME;
      case Types.TIMESTAMP -> TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> ZONED_TIMESTAMP;
      case Types.ARRAY -> ARRAY;
      default -> OTHER;
    };
  }

  /** The type of what {@link #read} gives. A DECIMAL has whatever digits are stored. */
  DataType natural() {
    return switch (this) {
      case BOOLEAN -> DataType.BOOLEAN;
      case INTEGER -> DataType.BIGINT;
      case DECIMAL -> DataType.decimal(0, 0);
      case REAL -> DataType.FLOAT;
      case DOUBLE -> DataType.DOUBLE;
      case BINARY -> DataType.VARBINARY;
      case DATE -> DataType.DATE;
      case TIME -> DataType.TIME;
      case TIMESTAMP, ZONED_TIMESTAMP -> DataType.TIMESTAMP;
      case TEXT, PADDED_TEXT, UUID, ARRAY, OTHER -> DataType.VARCHAR;
    };
  }

  /** Times go through java.time, since java.sql's classes apply the JVM's zone and calendar. */
  @Nullable Object read(ResultSet row, int column) throws SQLException {
    Object value =
        switch (this) {
          case BOOLEAN -> row.getBoolean(column);
          case INTEGER -> row.getLong(column);
          case DECIMAL -> row.getBigDecimal(column);
          case REAL -> row.getFloat(column);
          case DOUBLE -> row.getDouble(column);
          case BINARY -> row.getBytes(column);
          case DATE -> row.getObject(column, LocalDate.class);
          case TIME -> row.getObject(column, LocalTime.class);
          case TIMESTAMP -> row.getObject(column, LocalDateTime.class);
          case ZONED_TIMESTAMP -> row.getObject(column, OffsetDateTime.class);
          case TEXT, PADDED_TEXT, UUID, ARRAY, OTHER -> row.getString(column);
        };
    return value == null || row.wasNull() ? null : plainOf(value);
  }

  /** What a client has read, as a value of the {@link #natural} type. */
  static Object plainOf(Object value) {
    return switch (value) {
      case byte[] bytes -> ByteBuffer.wrap(bytes);
      case LocalDate date -> Math.toIntExact(date.toEpochDay());
      case LocalTime time -> time.get(ChronoField.MILLI_OF_DAY);
      case LocalDateTime time -> time.toInstant(ZoneOffset.UTC).toEpochMilli();
      case OffsetDateTime time -> time.toInstant().toEpochMilli();
      default -> value;
    };
  }

  boolean isExactNumber() {
    return this == INTEGER || this == DECIMAL;
  }

  boolean isTime() {
    return this == DATE || this == TIME || this == TIMESTAMP || this == ZONED_TIMESTAMP;
  }
}
