package sqlrec.frontend.thrift;

import java.sql.Types;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The SQL types as catalog calls tell of them. A constant's name is Hive's for the type. */
enum HiveType {
  BOOLEAN("BOOLEAN", Types.BOOLEAN, null),
  TINYINT("TINYINT", Types.TINYINT, 3),
  SMALLINT("SMALLINT", Types.SMALLINT, 5),
  INT("INTEGER", Types.INTEGER, 10),
  BIGINT("BIGINT", Types.BIGINT, 19),
  FLOAT("FLOAT", Types.FLOAT, 7),
  DOUBLE("DOUBLE", Types.DOUBLE, 15),
  DECIMAL("DECIMAL", Types.DECIMAL, 38),
  STRING("VARCHAR", Types.VARCHAR, null),
  BINARY("VARBINARY", Types.BINARY, null),
  DATE("DATE", Types.DATE, null),
  TIME("TIME", Types.TIME, null),
  TIMESTAMP("TIMESTAMP", Types.TIMESTAMP, null),
  ARRAY("ARRAY", Types.ARRAY, null),
  MAP("MAP", Types.JAVA_OBJECT, null),
  STRUCT("ROW", Types.STRUCT, null),
  VOID("NULL", Types.NULL, null);

  private static final String ARRAY_SUFFIX = " ARRAY";

  private final String sqlName;
  final int jdbcType;

  /** Null unless it is a number. */
  final @Nullable Integer digits;

  HiveType(String sqlName, int jdbcType, @Nullable Integer digits) {
    this.sqlName = sqlName;
    this.jdbcType = jdbcType;
    this.digits = digits;
  }

  /** Of a type as {@code DESCRIBE} prints it, such as {@code DOUBLE ARRAY}. */
  static HiveType of(String described) {
    String name = described.endsWith(ARRAY_SUFFIX) ? "ARRAY" : described.split("[(<]", 2)[0];
    return Arrays.stream(values())
        .filter(type -> type.sqlName.equals(name))
        .findFirst()
        .orElse(STRING);
  }

  /** That type as Hive's tools expect it, such as {@code ARRAY<DOUBLE>}. */
  static String spell(String described) {
    HiveType type = of(described);
    return switch (type) {
      case ARRAY ->
          "ARRAY<"
              + spell(described.substring(0, described.length() - ARRAY_SUFFIX.length()))
              + ">";
      case DECIMAL, MAP, STRUCT -> described;
      default -> type.name();
    };
  }
}
