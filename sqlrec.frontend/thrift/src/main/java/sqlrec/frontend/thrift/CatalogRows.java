package sqlrec.frontend.thrift;

import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Session;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.codec.script.Quotes;

/**
 * The answers to catalog calls, laid out as {@link DatabaseMetaData} says. They come from {@code
 * SHOW} and {@code DESCRIBE}, so a caller sees what those would show.
 */
record CatalogRows(Session session) {
  static final String CATALOG = "hive";

  private static final String TABLE = "TABLE";
  private static final int RADIX = 10;
  private static final Pattern PRIMARY_KEY =
      Pattern.compile("(?m)^  PRIMARY KEY \\(`(.+)`\\) NOT ENFORCED$");
  private static final Pattern DIGITS = Pattern.compile("DECIMAL\\((\\d+), (\\d+)\\)");

  Table catalogs() {
    return columnsNamed("TABLE_CAT").addRow(CATALOG).build();
  }

  Table schemas(@Nullable String pattern) {
    TableBuilder rows = columnsNamed("TABLE_SCHEM TABLE_CATALOG");
    databases(pattern).forEach(database -> rows.addRow(database, CATALOG));
    return rows.build();
  }

  Table tableTypes() {
    return columnsNamed("TABLE_TYPE").addRow(TABLE).build();
  }

  Table tables(@Nullable String databases, @Nullable String tables, @Nullable List<String> types) {
    TableBuilder rows =
        columnsNamed(
            """
            TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
            SELF_REFERENCING_COL_NAME REF_GENERATION
            """);
    if (types == null || types.isEmpty() || types.stream().anyMatch(TABLE::equalsIgnoreCase)) {
      forEachTable(
          databases,
          tables,
          (database, table) ->
              rows.addRow(CATALOG, database, table, TABLE, "", null, null, null, null, null));
    }
    return rows.build();
  }

  Table columns(@Nullable String databases, @Nullable String tables, @Nullable String columns) {
    TableBuilder rows =
        columnsNamed(
            """
            TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE
            #BUFFER_LENGTH #DECIMAL_DIGITS #NUM_PREC_RADIX #NULLABLE REMARKS COLUMN_DEF
            #SQL_DATA_TYPE #SQL_DATETIME_SUB #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE
            SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE #SOURCE_DATA_TYPE IS_AUTO_INCREMENT
            """);
    Predicate<String> isWanted = like(columns);
    forEachTable(
        databases,
        tables,
        (database, table) -> {
          Table described = ask("DESCRIBE " + Quotes.name(database) + "." + Quotes.name(table));
          for (int row = 0; row < described.rowCount(); row++) {
            String name = text(described, 0, row);
            if (isWanted.test(name)) {
              addColumn(rows, database, table, name, text(described, 1, row), row + 1);
            }
          }
        });
    return rows.build();
  }

  Table functions(@Nullable String pattern) {
    TableBuilder rows =
        columnsNamed(
            "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS #FUNCTION_TYPE SPECIFIC_NAME");
    for (String name : names("SHOW FUNCTIONS", pattern)) {
      rows.addRow(null, null, name, "", DatabaseMetaData.functionResultUnknown, name);
    }
    for (String name : names("SHOW SQL FUNCTIONS", pattern)) {
      rows.addRow(null, null, name, "SQL function", DatabaseMetaData.functionReturnsTable, name);
    }
    return rows.build();
  }

  Table typeInfo() {
    TableBuilder rows =
        columnsNamed(
            """
            TYPE_NAME #DATA_TYPE #PRECISION LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS #NULLABLE
            ?CASE_SENSITIVE #SEARCHABLE ?UNSIGNED_ATTRIBUTE ?FIXED_PREC_SCALE ?AUTO_INCREMENT
            LOCAL_TYPE_NAME #MINIMUM_SCALE #MAXIMUM_SCALE #SQL_DATA_TYPE #SQL_DATETIME_SUB
            #NUM_PREC_RADIX
            """);
    for (HiveType type : HiveType.values()) {
      boolean isText = type == HiveType.STRING;
      String quote = isText ? "'" : null;
      rows.addRow(
          type.name(),
          type.jdbcType,
          type.digits,
          quote,
          quote,
          null,
          DatabaseMetaData.typeNullable,
          isText,
          DatabaseMetaData.typeSearchable,
          false,
          false,
          false,
          null,
          0,
          type == HiveType.DECIMAL ? type.digits : (Integer) 0,
          null,
          null,
          type.digits == null ? null : RADIX);
    }
    return rows.build();
  }

  /** These are names, not patterns. */
  Table primaryKeys(@Nullable String databaseName, @Nullable String tableName) {
    TableBuilder rows =
        columnsNamed("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #KEY_SEQ PK_NAME");
    forEachTable(
        escaped(databaseName),
        escaped(tableName),
        (database, table) -> {
          Table ddl = ask("SHOW CREATE TABLE " + Quotes.name(database) + "." + Quotes.name(table));
          Matcher key = PRIMARY_KEY.matcher(text(ddl, 0, 0));
          if (key.find()) {
            rows.addRow(
                CATALOG, database, table, key.group(1).replace("``", "`"), 1, "PK_" + table);
          }
        });
    return rows.build();
  }

  /** No table has a foreign key. */
  Table crossReference() {
    return columnsNamed(
            """
            PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM
            FKTABLE_NAME FKCOLUMN_NAME #KEY_SEQ #UPDATE_RULE #DELETE_RULE FK_NAME PK_NAME
            #DEFERRABILITY
            """)
        .build();
  }

  private static void addColumn(
      TableBuilder rows,
      String database,
      String table,
      String name,
      String described,
      int position) {
    HiveType type = HiveType.of(described);
    Matcher decimal = DIGITS.matcher(described);
    Integer size = type.digits;
    Integer scale = null;
    if (decimal.matches()) {
      size = Integer.valueOf(decimal.group(1));
      scale = Integer.valueOf(decimal.group(2));
    }
    rows.addRow(
        CATALOG,
        database,
        table,
        name,
        type.jdbcType,
        HiveType.spell(described),
        size,
        null,
        scale,
        size == null ? null : RADIX,
        DatabaseMetaData.columnNullable,
        "",
        null,
        null,
        null,
        null,
        position,
        "YES",
        null,
        null,
        null,
        null,
        "NO");
  }

  private void forEachTable(
      @Nullable String databases, @Nullable String tables, BiConsumer<String, String> visit) {
    for (String database : databases(databases)) {
      unlessDropped(
          () ->
              names("SHOW TABLES FROM " + Quotes.name(database), tables)
                  .forEach(table -> unlessDropped(() -> visit.accept(database, table))));
    }
  }

  /** Another client may drop what was listed a moment ago. */
  private static void unlessDropped(Runnable inquiry) {
    try {
      inquiry.run();
    } catch (SqlRecException e) {
      if (e.code() != ErrorCode.NOT_FOUND) {
        throw e;
      }
    }
  }

  private List<String> databases(@Nullable String pattern) {
    return names("SHOW DATABASES", pattern);
  }

  private List<String> names(String statement, @Nullable String pattern) {
    Table names = ask(statement);
    return IntStream.range(0, names.rowCount())
        .mapToObj(row -> text(names, 0, row))
        .filter(like(pattern))
        .toList();
  }

  private Table ask(String statement) {
    return session.execute(SqlText.of(statement));
  }

  private static String text(Table table, int column, int row) {
    return String.valueOf(table.column(column).get(row));
  }

  private static Predicate<String> like(@Nullable String pattern) {
    return new NamePattern(pattern == null || pattern.isEmpty() ? "%" : pattern)::matches;
  }

  private static @Nullable String escaped(@Nullable String name) {
    return name == null ? null : name.replaceAll("[\\\\%_*.]", "\\\\$0");
  }

  /** Columns of text, but for numbers after {@code #} and flags after {@code ?}. */
  private static TableBuilder columnsNamed(String names) {
    List<Field> fields = new ArrayList<>();
    for (String name : names.strip().split("\\s+")) {
      fields.add(
          switch (name.charAt(0)) {
            case '#' -> new Field(name.substring(1), DataType.INTEGER);
            case '?' -> new Field(name.substring(1), DataType.BOOLEAN);
            default -> new Field(name, DataType.VARCHAR);
          });
    }
    return new TableBuilder(new Schema(fields), 0);
  }
}
