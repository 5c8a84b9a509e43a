package sqlrec.runtime.function;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;

/**
 * A type in a user's signature, with its SQL type. Values are copied both ways: the function may
 * change what it is given, and no object of its classes may stay in a table.
 */
record JavaType(DataType sql, UnaryOperator<Object> fromCell, UnaryOperator<Object> fromJava) {
  private static final int DECIMAL_DIGITS = 38;
  private static final int DECIMAL_PLACES = 18;
  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final Map<Class<?>, DataType> PLAIN =
      Map.of(
          Boolean.class, DataType.BOOLEAN,
          Byte.class, DataType.TINYINT,
          Short.class, DataType.SMALLINT,
          Integer.class, DataType.INTEGER,
          Long.class, DataType.BIGINT,
          Float.class, DataType.FLOAT,
          Double.class, DataType.DOUBLE,
          String.class, DataType.VARCHAR,
          CharSequence.class, DataType.VARCHAR);

  /**
   * Finds the SQL type.
   *
   * @param open what to take where Java leaves it open, as {@code Object} and {@code List<?>} do
   */
  static JavaType of(Type type, DataType open) {
    return switch (type) {
      case Class<?> plain -> ofClass(plain, open);
      case ParameterizedType generic ->
          ofContainer((Class<?>) generic.getRawType(), generic.getActualTypeArguments(), open);
      case WildcardType wildcard -> of(wildcard.getUpperBounds()[0], open);
      default -> ofCells(open);
    };
  }

  /** A type whose Java values are the engine's own cells. */
  static JavaType ofCells(DataType type) {
    return switch (type.kind()) {
      case ARRAY -> list(ofCells(type.element()));
      case MAP -> map(ofCells(type.key()), ofCells(type.element()));
      default -> new JavaType(type, cell -> cell, value -> value);
    };
  }

  @Nullable Object toJava(@Nullable Object cell) {
    return cell == null ? null : fromCell.apply(cell);
  }

  @Nullable Object toCell(@Nullable Object value) {
    return value == null ? null : Values.convert(fromJava.apply(value), sql);
  }

  private static JavaType ofClass(Class<?> type, DataType open) {
    DataType plain = PLAIN.get(MethodType.methodType(type).wrap().returnType());
    if (plain != null || type == Object.class) {
      return ofCells(plain != null ? plain : open);
    }
    if (type == BigDecimal.class) {
      return ofCells(
          open.kind() == TypeKind.DECIMAL
              ? open
              : DataType.decimal(DECIMAL_DIGITS, DECIMAL_PLACES));
    }
    if (type == Number.class) {
      return ofCells(open.kind().isNumber() ? open : DataType.DOUBLE);
    }
    if (type == byte[].class) {
      return new JavaType(
          DataType.VARBINARY, JavaType::bytes, value -> ByteBuffer.wrap(((byte[]) value).clone()));
    }
    if (type.isArray()) {
      return array(type.componentType(), of(type.componentType(), elementOf(open)));
    }
    JavaType time = ofTime(type);
    return time != null ? time : ofContainer(type, new Type[] {Object.class, Object.class}, open);
  }

  private static JavaType ofContainer(Class<?> type, Type[] parts, DataType open) {
    if (type.isAssignableFrom(ArrayList.class) && Iterable.class.isAssignableFrom(type)) {
      return list(of(parts[0], elementOf(open)));
    }
    if (type.isAssignableFrom(LinkedHashMap.class) && Map.class.isAssignableFrom(type)) {
      return map(
          of(parts[0], open.kind() == TypeKind.MAP ? open.key() : DataType.VARCHAR),
          of(parts[1], elementOf(open)));
    }
    throw new SqlRecException(
        ErrorCode.UNSUPPORTED, "`evaluate` uses " + type.getName() + ", which has no SQL type");
  }

  private static @Nullable JavaType ofTime(Class<?> type) {
    JavaType date =
        new JavaType(
            DataType.DATE,
            cell -> LocalDate.ofEpochDay((Integer) cell),
            value -> ((LocalDate) value).toEpochDay());
    JavaType time =
        new JavaType(
            DataType.TIME,
            cell -> LocalTime.ofNanoOfDay((Integer) cell * NANOS_PER_MILLI),
            value -> ((LocalTime) value).toNanoOfDay() / NANOS_PER_MILLI);
    JavaType instant =
        new JavaType(
            DataType.TIMESTAMP,
            cell -> Instant.ofEpochMilli((Long) cell),
            value -> ((Instant) value).toEpochMilli());
    JavaType timestamp =
        instant.as(
            (Instant value) -> LocalDateTime.ofInstant(value, ZoneOffset.UTC),
            (LocalDateTime value) -> value.toInstant(ZoneOffset.UTC));
    return Map.<Class<?>, JavaType>of(
            LocalDate.class, date,
            LocalTime.class, time,
            Instant.class, instant,
            LocalDateTime.class, timestamp,
            Date.class, date.<LocalDate, Date>as(Date::valueOf, Date::toLocalDate),
            Time.class, time.<LocalTime, Time>as(Time::valueOf, Time::toLocalTime),
            Timestamp.class,
                timestamp.<LocalDateTime, Timestamp>as(
                    Timestamp::valueOf, Timestamp::toLocalDateTime))
        .get(type);
  }

  /** The same SQL type, through another Java class. */
  @SuppressWarnings("unchecked")
  private <F, T> JavaType as(Function<F, T> there, Function<T, F> back) {
    return new JavaType(
        sql,
        cell -> there.apply((F) fromCell.apply(cell)),
        value -> fromJava.apply(back.apply((T) value)));
  }

  private static JavaType list(JavaType element) {
    return new JavaType(
        DataType.array(element.sql),
        cell -> each(cell, element::toJava),
        value -> value instanceof Iterable<?> ? each(value, element::toCell) : value);
  }

  private static JavaType array(Class<?> component, JavaType element) {
    return list(element)
        .as(
            (List<?> list) -> {
              Object array = Array.newInstance(component, list.size());
              for (int i = 0; i < list.size(); i++) {
                if (list.get(i) == null && component.isPrimitive()) {
                  throw new SqlRecException(
                      ErrorCode.BAD_VALUE, "an array with a NULL does not fit " + component + "[]");
                }
                Array.set(array, i, list.get(i));
              }
              return array;
            },
            array ->
                IntStream.range(0, Array.getLength(array))
                    .mapToObj(i -> Array.get(array, i))
                    .toList());
  }

  private static JavaType map(JavaType key, JavaType value) {
    return new JavaType(
        DataType.map(key.sql, value.sql),
        cell -> each((Map<?, ?>) cell, key::toJava, value::toJava),
        given -> given instanceof Map<?, ?> map ? each(map, key::toCell, value::toCell) : given);
  }

  private static Object each(Object list, UnaryOperator<@Nullable Object> convert) {
    List<@Nullable Object> copy = new ArrayList<>();
    ((Iterable<?>) list).forEach(element -> copy.add(convert.apply(element)));
    return copy;
  }

  private static Object each(
      Map<?, ?> map, UnaryOperator<@Nullable Object> keys, UnaryOperator<@Nullable Object> values) {
    Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
    map.forEach((key, value) -> copy.put(keys.apply(key), values.apply(value)));
    return copy;
  }

  private static DataType elementOf(DataType open) {
    return open.kind() == TypeKind.ARRAY || open.kind() == TypeKind.MAP
        ? open.element()
        : DataType.VARCHAR;
  }

  private static Object bytes(Object cell) {
    ByteBuffer buffer = ((ByteBuffer) cell).duplicate();
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }
}
