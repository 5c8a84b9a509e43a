package sqlrec.connector.jdbc;

import io.vertx.core.buffer.Buffer;
import java.math.BigDecimal;
import java.sql.Types;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;

/**
 * How a lane reads one column, to get the cells that the driver would.
 *
 * @param form what is selected, with {@code %s} for the column
 * @param types what the client may find that to be. It reads NULL for some others, and the table
 *     may have been altered.
 */
record LaneColumn(ResultRows.Cells cells, String form, Set<String> types) {
  private static final Set<String> TEXT = Set.of("TEXT", "VARCHAR");
  private static final Set<String> TEXT_ARRAYS = Set.of("TEXT_ARRAY", "VARCHAR_ARRAY");
  private static final Set<String> NUMBER_ARRAYS =
      Set.of("INT2_ARRAY", "INT4_ARRAY", "INT8_ARRAY", "FLOAT4_ARRAY", "FLOAT8_ARRAY");

  /** Null if only the driver can read it. */
  static @Nullable LaneColumn of(ResultRows.Cells cells) {
    boolean isComputed = cells instanceof ComputedColumn;
    return switch (cells.stored()) {
      case BOOLEAN -> plain(cells, "BOOL");
      // The driver drops the fraction of a quotient, which a cast alone would round.
      case INTEGER ->
          new LaneColumn(
              cells,
              isComputed ? "trunc(%s::numeric)::int8" : "%s",
              Set.of("INT2", "INT4", "INT8"));
      case REAL -> plain(cells, "FLOAT4");
      case DOUBLE -> new LaneColumn(cells, isComputed ? "%s::float8" : "%s", Set.of("FLOAT8"));
      case DECIMAL, UUID -> asText(cells);
      case TEXT -> new LaneColumn(cells, "%s", TEXT);
      case PADDED_TEXT -> plain(cells, "BPCHAR");
      case BINARY -> plain(cells, "BYTEA");
      case DATE -> plain(cells, "DATE");
      case TIME -> plain(cells, "TIME");
      case TIMESTAMP -> plain(cells, "TIMESTAMP");
      case ZONED_TIMESTAMP -> plain(cells, "TIMESTAMPTZ");
      case ARRAY -> array((RemoteColumn) cells);
      case OTHER -> isItsText((RemoteColumn) cells) ? asText(cells) : null;
    };
  }

  /** About how many bytes or elements it takes to convert what the client has read. */
  static int sizeOf(@Nullable Object read) {
    return switch (read) {
      case String text -> text.length();
      case Buffer bytes -> bytes.length();
      case Object[] elements -> elements.length;
      case null, default -> 1;
    };
  }

  @Nullable Object cellOf(@Nullable Object read) {
    return cells.cellOf(
        switch (read) {
          case null -> null;
          case Number number when cells.stored() == StoredType.INTEGER -> number.longValue();
          case String digits when cells.stored() == StoredType.DECIMAL -> new BigDecimal(digits);
          case Buffer bytes -> StoredType.plainOf(bytes.getBytes());
          case Object[] elements -> Arrays.asList(elements);
          default -> StoredType.plainOf(read);
        });
  }

  private static LaneColumn plain(ResultRows.Cells cells, String type) {
    return new LaneColumn(cells, "%s", Set.of(type));
  }

  private static LaneColumn asText(ResultRows.Cells cells) {
    return new LaneColumn(cells, "%s::text", TEXT);
  }

  /** The driver gives an enum as a VARCHAR. */
  private static boolean isItsText(RemoteColumn column) {
    return column.jdbcType() == Types.VARCHAR
        || Set.of("json", "jsonb", "vector").contains(column.typeName());
  }

  private static @Nullable LaneColumn array(RemoteColumn column) {
    DataType declared = column.declared();
    TypeKind element =
        declared.kind() == TypeKind.ARRAY ? declared.element().kind() : TypeKind.NULL;
    return element == TypeKind.VARCHAR || element.isNumber()
        ? new LaneColumn(column, "%s", element.isNumber() ? NUMBER_ARRAYS : TEXT_ARRAYS)
        : null;
  }
}
