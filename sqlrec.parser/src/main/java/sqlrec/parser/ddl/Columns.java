package sqlrec.parser.ddl;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.parser.statement.Name;

/** Collects declared columns, by the same rules for both parsers. */
public final class Columns {
  private static final int DEFAULT_PRECISION = 10;
  private static final int MAX_PRECISION = 38;
  private static final List<String> TYPE_NAMES =
      List.of(
          "BIGINT",
          "BOOLEAN",
          "BYTES",
          "DATE",
          "DECIMAL",
          "DOUBLE",
          "FLOAT",
          "INT",
          "INTEGER",
          "SMALLINT",
          "STRING",
          "TIME",
          "TIMESTAMP",
          "TINYINT",
          "VARCHAR");

  private final Map<String, Field> fields = new LinkedHashMap<>();

  /**
   * The type that Calcite knows by that name, if the engine has it. A negative precision or scale
   * is one that was left out.
   */
  public static Optional<DataType> scalar(Name column, String typeName, int precision, int scale) {
    return Optional.ofNullable(
        switch (typeName) {
          case "BOOLEAN" -> DataType.BOOLEAN;
          case "TINYINT" -> DataType.TINYINT;
          case "SMALLINT" -> DataType.SMALLINT;
          case "INTEGER" -> DataType.INTEGER;
          case "BIGINT" -> DataType.BIGINT;
          case "FLOAT", "REAL" -> DataType.FLOAT;
          case "DOUBLE" -> DataType.DOUBLE;
          case "DECIMAL" -> decimal(column, precision, scale);
          case "CHAR", "VARCHAR" -> DataType.VARCHAR;
          case "BINARY", "VARBINARY" -> DataType.VARBINARY;
          case "DATE" -> DataType.DATE;
          case "TIME" -> DataType.TIME;
          case "TIMESTAMP", "TIMESTAMP_WITH_LOCAL_TIME_ZONE" -> DataType.TIMESTAMP;
          default -> null;
        });
  }

  /** The error for a name that is no type. */
  public static SqlRecException unknownType(Name type) {
    return new SqlRecException(
            ErrorCode.SYNTAX,
            "unknown type `" + type.text() + "`" + Spelling.hint(type.text(), TYPE_NAMES))
        .at(type.position());
  }

  private static DataType decimal(Name column, int precision, int scale) {
    int digits = precision < 0 ? DEFAULT_PRECISION : precision;
    if (digits < 1 || digits > MAX_PRECISION || scale > digits) {
      throw new SqlRecException(
              ErrorCode.INVALID,
              "column `"
                  + column.text()
                  + "`: a DECIMAL has 1 to "
                  + MAX_PRECISION
                  + " digits, and no more than those after the point")
          .at(column.position());
    }
    return DataType.decimal(digits, Math.max(scale, 0));
  }

  /** Throws for a name that is taken, in any letter case. */
  public void add(Name name, DataType type) {
    if (fields.putIfAbsent(name.key(), new Field(name.text(), type)) != null) {
      throw new SqlRecException(ErrorCode.INVALID, "column `" + name.text() + "` is declared twice")
          .at(name.position());
    }
  }

  public Schema schema() {
    return new Schema(List.copyOf(fields.values()));
  }
}
