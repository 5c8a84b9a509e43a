package sqlrec.connector.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Array;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;
import sqlrec.codec.json.Json;

/**
 * A declared column and its counterpart in the database. It converts values both ways.
 *
 * @param sql the quoted name
 * @param placeholder what stands for a value that is tested for equality with the column
 */
record RemoteColumn(
    Field field,
    String sql,
    String placeholder,
    Flavor flavor,
    StoredType stored,
    int jdbcType,
    String typeName,
    ExactForms.Shape shape)
    implements ResultRows.Cells {
  private static final Pattern CANONICAL_UUID =
      Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  DataType declared() {
    return field.type();
  }

  @Override
  public void readInto(ColumnBuilder cells, ResultSet row, int column) throws SQLException {
    TypeKind kind = declared().kind();
    try {
      // The usual pairs of types need no boxing or converting.
      if (stored == StoredType.INTEGER && (kind == TypeKind.BIGINT || kind == TypeKind.INTEGER)) {
        long number = row.getLong(column);
        if (row.wasNull()) {
          cells.addNull();
        } else if (kind == TypeKind.BIGINT || number == (int) number) {
          cells.addLong(number);
        } else {
          cells.add(Values.convert(number, declared()));
        }
      } else if (stored == StoredType.DOUBLE && kind == TypeKind.DOUBLE) {
        double number = row.getDouble(column);
        var _ = row.wasNull() ? cells.addNull() : cells.addDouble(number);
      } else if (stored == StoredType.TEXT && kind == TypeKind.VARCHAR) {
        cells.add(row.getString(column));
      } else {
        cells.add(read(row, column, stored, declared()));
      }
    } catch (ArithmeticException e) {
      throw named(new SqlRecException(ErrorCode.BAD_VALUE, "a stored time is out of range", e));
    } catch (SqlRecException e) {
      throw named(e);
    }
  }

  @Override
  public @Nullable Object cellOf(@Nullable Object value) {
    return value instanceof List
        ? Values.convert(value, declared())
        : convert(value, stored, declared());
  }

  /** A cell as the driver takes it for this column. */
  @Nullable Object parameter(@Nullable Object cell) {
    try {
      return cell == null ? null : toStored(cell);
    } catch (SqlRecException e) {
      throw named(e);
    }
  }

  /** Like {@link #parameter}, but null if no stored value can be read as this cell. */
  @Nullable Object sought(Object cell) {
    if (stored == StoredType.INTEGER && declared().kind() == TypeKind.BIGINT) {
      return cell;
    }
    if (cell instanceof String text
        && ((flavor == Flavor.POSTGRES && text.indexOf('\0') >= 0)
            || (stored == StoredType.UUID && !CANONICAL_UUID.matcher(text).matches()))) {
      return null;
    }
    try {
      return toStored(cell);
    } catch (SqlRecException doesNotFit) {
      return null;
    }
  }

  void bind(PreparedStatement statement, int index, @Nullable Object parameter)
      throws SQLException {
    boolean infers = flavor == Flavor.POSTGRES;
    switch (parameter) {
      case null -> statement.setNull(index, infers ? Types.OTHER : jdbcType);
      case Long number -> statement.setLong(index, number);
      // With no type, PostgreSQL takes text for a uuid, an enum or JSON too.
      case String text when infers -> statement.setObject(index, text, Types.OTHER);
      // H2 would store text as one JSON string.
      case String text when flavor == Flavor.H2 && typeName.equals("JSON") ->
          statement.setBytes(index, text.getBytes(UTF_8));
      case List<?> elements ->
          statement.setArray(
              index,
              statement
                  .getConnection()
                  .createArrayOf(
                      typeName.replaceFirst("^_|(\\(.*\\))? ARRAY.*$", ""), elements.toArray()));
      default -> statement.setObject(index, parameter);
    }
  }

  private Object toStored(Object cell) {
    DataType type = declared();
    if (!type.parts().isEmpty()) {
      return stored == StoredType.ARRAY ? plain(cell, type) : Json.text(cell, type);
    }
    Object value =
        cell instanceof Boolean flag && stored.isExactNumber() ? (Object) (flag ? 1 : 0) : cell;
    if (stored == StoredType.DECIMAL) {
      try {
        return new BigDecimal(value.toString().strip());
      } catch (NumberFormatException e) {
        throw new SqlRecException(
            ErrorCode.BAD_VALUE, "cannot convert '" + value + "' to DECIMAL", e);
      }
    }
    Object converted =
        plain(requireNonNull(Values.convert(value, type, stored.natural())), stored.natural());
    return stored == StoredType.ZONED_TIMESTAMP
        ? ((LocalDateTime) converted).atOffset(ZoneOffset.UTC)
        : converted;
  }

  /** A cell as the class that JDBC has for its type. */
  static Object plain(Object cell, DataType type) {
    return switch (type.kind()) {
      case DATE -> LocalDate.ofEpochDay((Integer) cell);
      case TIME -> LocalTime.ofNanoOfDay((Integer) cell * 1_000_000L);
      case TIMESTAMP -> LocalDateTime.ofInstant(Instant.ofEpochMilli((Long) cell), ZoneOffset.UTC);
      case VARBINARY -> {
        byte[] bytes = new byte[((ByteBuffer) cell).remaining()];
        ((ByteBuffer) cell).duplicate().get(bytes);
        yield bytes;
      }
      case ARRAY -> {
        List<@Nullable Object> elements = new ArrayList<>();
        for (Object element : (List<?>) cell) {
          elements.add(
              element == null
                  ? null
                  : type.element().parts().isEmpty()
                      ? plain(element, type.element())
                      : Json.text(element, type.element()));
        }
        yield elements;
      }
      case MAP, ROW -> Json.text(cell, type);
      default -> cell;
    };
  }

  private @Nullable Object read(ResultSet row, int column, StoredType from, DataType to)
      throws SQLException {
    if (from == StoredType.ARRAY && to.kind() == TypeKind.ARRAY) {
      Array array = row.getArray(column);
      return array == null ? null : Values.convert(elements(array, to.element()), to);
    }
    return convert(from.read(row, column), from, to);
  }

  private static @Nullable Object convert(@Nullable Object value, StoredType from, DataType to) {
    return value instanceof String text && !to.parts().isEmpty()
        ? Json.parse(text, to)
        : Values.convert(value, from.natural(), to);
  }

  private List<@Nullable Object> elements(Array array, DataType type) throws SQLException {
    if (type.kind().isNumber() && array.getArray() instanceof Object[] numbers) {
      if (numbers instanceof Object[][]) {
        throw new SqlRecException(ErrorCode.BAD_VALUE, "its array has several dimensions");
      }
      return Arrays.asList(numbers);
    }
    StoredType from = StoredType.of(flavor, array.getBaseType(), array.getBaseTypeName());
    List<@Nullable Object> elements = new ArrayList<>();
    try (ResultSet rows = array.getResultSet()) {
      while (rows.next()) {
        elements.add(read(rows, 2, from, type));
      }
    }
    return elements;
  }

  private SqlRecException named(SqlRecException failure) {
    return failure.within("column `" + field.name() + "`");
  }
}
