package sqlrec.connector.fs.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.time.LocalDate;
import java.time.temporal.JulianFields;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;

/**
 * What one of Parquet's primitive types means.
 *
 * @param decode turns the stored number, boolean or {@link Binary} into a cell of the type
 */
record ParquetScalar(DataType type, UnaryOperator<Object> decode) {
  private static final long JULIAN_DAY_OF_1970 = LocalDate.EPOCH.getLong(JulianFields.JULIAN_DAY);

  static ParquetScalar of(PrimitiveType stored) {
    return switch (stored.getLogicalTypeAnnotation()) {
      case StringLogicalTypeAnnotation _,
          EnumLogicalTypeAnnotation _,
          JsonLogicalTypeAnnotation _ ->
          new ParquetScalar(DataType.VARCHAR, raw -> text(((Binary) raw).toByteBuffer()));
      case DecimalLogicalTypeAnnotation decimal ->
          new ParquetScalar(
              DataType.decimal(decimal.getPrecision(), decimal.getScale()),
              raw ->
                  raw instanceof Binary bytes
                      ? new BigDecimal(new BigInteger(bytes.getBytesUnsafe()), decimal.getScale())
                      : BigDecimal.valueOf(((Number) raw).longValue(), decimal.getScale()));
      case DateLogicalTypeAnnotation _ -> plain(DataType.DATE);
      case TimeLogicalTypeAnnotation time ->
          new ParquetScalar(DataType.TIME, raw -> (int) millis(raw, time.getUnit()));
      case TimestampLogicalTypeAnnotation time ->
          new ParquetScalar(DataType.TIMESTAMP, raw -> millis(raw, time.getUnit()));
      case IntLogicalTypeAnnotation number when !number.isSigned() && number.getBitWidth() == 64 ->
          new ParquetScalar(
              DataType.decimal(20, 0), raw -> new BigDecimal(Long.toUnsignedString((Long) raw)));
      case IntLogicalTypeAnnotation number when !number.isSigned() ->
          new ParquetScalar(DataType.BIGINT, raw -> Integer.toUnsignedLong((Integer) raw));
      case UUIDLogicalTypeAnnotation _ -> new ParquetScalar(DataType.VARCHAR, ParquetScalar::uuid);
      case Float16LogicalTypeAnnotation _ ->
          new ParquetScalar(
              DataType.FLOAT, raw -> Float.float16ToFloat(littleEndian(raw).getShort()));
      case null, default ->
          switch (stored.getPrimitiveTypeName()) {
            case BOOLEAN -> plain(DataType.BOOLEAN);
            case INT32 -> plain(DataType.INTEGER);
            case INT64 -> plain(DataType.BIGINT);
            case FLOAT -> plain(DataType.FLOAT);
            case DOUBLE -> plain(DataType.DOUBLE);
            case INT96 -> new ParquetScalar(DataType.TIMESTAMP, ParquetScalar::hiveTimestamp);
            case BINARY, FIXED_LEN_BYTE_ARRAY ->
                new ParquetScalar(
                    DataType.VARBINARY, raw -> ByteBuffer.wrap(((Binary) raw).getBytes()));
          };
    };
  }

  private static ParquetScalar plain(DataType type) {
    return new ParquetScalar(type, UnaryOperator.identity());
  }

  private static long millis(Object count, LogicalTypeAnnotation.TimeUnit unit) {
    int perMillisecond =
        switch (unit) {
          case MILLIS -> 1;
          case MICROS -> 1000;
          case NANOS -> 1_000_000;
        };
    return Math.floorDiv(((Number) count).longValue(), perMillisecond);
  }

  /** The nanoseconds of the day, then the Julian day. */
  private static Object hiveTimestamp(Object raw) {
    ByteBuffer bytes = littleEndian(raw);
    long millisOfDay = Math.floorDiv(bytes.getLong(), 1_000_000);
    return TimeUnit.DAYS.toMillis(bytes.getInt() - JULIAN_DAY_OF_1970) + millisOfDay;
  }

  private static Object uuid(Object raw) {
    ByteBuffer bytes = ByteBuffer.wrap(((Binary) raw).getBytesUnsafe());
    return new UUID(bytes.getLong(), bytes.getLong()).toString();
  }

  static String text(ByteBuffer bytes) {
    try {
      return UTF_8.newDecoder().decode(bytes.duplicate()).toString();
    } catch (CharacterCodingException e) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE, "the value is not UTF-8 text; declare the column VARBINARY", e);
    }
  }

  private static ByteBuffer littleEndian(Object raw) {
    return ByteBuffer.wrap(((Binary) raw).getBytesUnsafe()).order(ByteOrder.LITTLE_ENDIAN);
  }
}
