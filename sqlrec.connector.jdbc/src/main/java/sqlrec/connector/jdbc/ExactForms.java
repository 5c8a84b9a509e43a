package sqlrec.connector.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.DataType;

/** Writes columns and values so that a database compares them just as the engine would. */
final class ExactForms {
  /** MySQL sorts and groups by the first 1,024 bytes of a text, which is so many characters. */
  private static final int LONGEST_MYSQL_TEXT = 255;

  private static final int MOST_MYSQL_PLACES = 30;
  private static final int MILLISECOND_PLACES = 3;
  private static final Pattern MYSQL_INTEGER = Pattern.compile("(?i)\\w*int(eger)?( unsigned)?");

  private ExactForms() {}

  /** What the database says of a column, besides its type. */
  record Shape(int precision, int scale, boolean mayBeNull) {}

  /** Null if no expression gives just what reading the column does. */
  static @Nullable String of(RemoteColumn column) {
    Flavor flavor = column.flavor();
    StoredType stored = column.stored();
    String sql = column.sql();
    // MySQL's BIT and YEAR are read as integers, and compare by rules of their own.
    boolean isInteger =
        stored == StoredType.INTEGER
            && (flavor != Flavor.MYSQL || MYSQL_INTEGER.matcher(column.typeName()).matches());
    // MySQL compares a FLOAT(7, 2) to two places.
    boolean isRounded =
        flavor == Flavor.MYSQL
            && column.shape().scale() > 0
            && column.shape().scale() <= MOST_MYSQL_PLACES;
    return switch (column.declared().kind()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT ->
          isInteger || column.typeName().equalsIgnoreCase("bigint unsigned") ? sql : null;
      case BOOLEAN ->
          stored == StoredType.BOOLEAN && flavor != Flavor.MYSQL
              ? sql
              : isInteger || stored == StoredType.BOOLEAN ? "(" + sql + " <> 0)" : null;
      case DECIMAL -> stored == StoredType.DECIMAL ? decimal(column) : null;
      case FLOAT -> stored == StoredType.REAL && !isRounded && flavor != Flavor.H2 ? sql : null;
      case DOUBLE -> stored == StoredType.DOUBLE && !isRounded ? sql : null;
      case VARCHAR -> text(column);
      case DATE -> stored == StoredType.DATE ? unlessZero(column, sql) : null;
      case TIMESTAMP -> timestamp(column);
      default -> null;
    };
  }

  /** A constant where it can be one, so that an index can still give the order. */
  static String nullRank(RemoteColumn column, String exact) {
    return column.shape().mayBeNull() || column.stored().isTime() ? "(" + exact + " IS NULL)" : "0";
  }

  /** What stands for a bound value of this type. */
  static String placeholder(Flavor flavor, DataType type) {
    boolean isMysql = flavor == Flavor.MYSQL;
    return switch (type.kind()) {
      case VARCHAR -> "(" + flavor.byCodePoint(isMysql ? "?" : "CAST(? AS VARCHAR)") + ")";
      case BOOLEAN -> isMysql ? "(? <> 0)" : "CAST(? AS BOOLEAN)";
      case FLOAT, DOUBLE -> isMysql ? "(? + 0e0)" : "CAST(? AS DOUBLE PRECISION)";
      case DECIMAL, DATE -> "CAST(? AS " + type + ")";
      case TIMESTAMP -> isMysql ? "CAST(? AS DATETIME(3))" : "CAST(? AS TIMESTAMP(3))";
      default -> isMysql ? "CAST(? AS SIGNED)" : "CAST(? AS BIGINT)";
    };
  }

  /** A cell as the driver takes it, unless the database has no such value. */
  static Condition.Parameter parameter(Flavor flavor, DataType type, @Nullable Object cell) {
    if (cell != null && !isHeld(flavor, type, cell)) {
      throw new Declined("the database cannot hold one of its " + type + " values");
    }
    Object value =
        switch (cell) {
          case null -> null;
          case Float number -> number.doubleValue();
          case Boolean flag when flavor == Flavor.MYSQL -> flag ? 1L : 0L;
          case Number number when type.kind().isInteger() -> number.longValue();
          default -> RemoteColumn.plain(cell, type);
        };
    return new Condition.Parameter(null, value);
  }

  private static boolean isHeld(Flavor flavor, DataType type, Object cell) {
    return cell instanceof String text
        ? text.indexOf('\0') < 0 && UTF_8.newEncoder().canEncode(text)
        : FilterSql.isInRange(type, cell)
            && (flavor != Flavor.MYSQL || type.scale() <= MOST_MYSQL_PLACES);
  }

  private static String decimal(RemoteColumn column) {
    int places = column.declared().scale();
    boolean keepsAll =
        column.shape().precision() > 0
            && column.shape().scale() <= places
            && !column.typeName().equalsIgnoreCase("decfloat");
    return keepsAll ? column.sql() : "ROUND(" + column.sql() + ", " + places + ")";
  }

  private static @Nullable String text(RemoteColumn column) {
    Flavor flavor = column.flavor();
    if (flavor == Flavor.POSTGRES && column.stored() == StoredType.UUID) {
      return flavor.byCodePoint("CAST(" + column.sql() + " AS TEXT)");
    }
    int length = column.shape().precision();
    return column.stored() == StoredType.TEXT
            && (flavor != Flavor.MYSQL
                || (length > 0
                    && length <= LONGEST_MYSQL_TEXT
                    && column.typeName().equalsIgnoreCase("varchar")))
        ? flavor.byCodePoint(column.sql())
        : null;
  }

  /** Reading cuts a time to milliseconds. */
  private static @Nullable String timestamp(RemoteColumn column) {
    String sql = column.sql();
    if (column.stored() == StoredType.ZONED_TIMESTAMP && column.flavor() == Flavor.POSTGRES) {
      sql = "(" + sql + " AT TIME ZONE 'UTC')";
    } else if (column.stored() != StoredType.TIMESTAMP) {
      return null;
    }
    if (column.shape().scale() > MILLISECOND_PLACES) {
      sql =
          switch (column.flavor()) {
            case MYSQL ->
                "(%1$s - INTERVAL MOD(MICROSECOND(%1$s), 1000) MICROSECOND)".formatted(sql);
            case H2 -> "DATE_TRUNC(MILLISECOND, " + sql + ")";
            default -> "DATE_TRUNC('milliseconds', " + sql + ")";
          };
    }
    return unlessZero(column, sql);
  }

  /** MySQL's zero date is read as NULL. */
  private static String unlessZero(RemoteColumn column, String sql) {
    return column.flavor() == Flavor.MYSQL
        ? "CASE WHEN MONTH(" + column.sql() + ") > 0 THEN " + sql + " END"
        : sql;
  }
}
