package sqlrec.catalog.database;

import java.util.List;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

/** Reads and writes definitions, in SQL that H2 and PostgreSQL share. An update counts its rows. */
interface DefinitionMapper {

  @Select("SELECT '' AS database_name, name, ddl FROM sql_database ORDER BY name")
  List<Row> selectDatabases();

  @Insert(
      "INSERT INTO sql_database (name, ddl, created_at, updated_at) VALUES (#{row.name}, #{row.content}, #{now}, #{now})")
  void insertDatabase(Row row, long now);

  @Update(
      "UPDATE sql_database SET ddl = #{row.content}, updated_at = #{now} WHERE name = #{row.name}")
  int updateDatabase(Row row, long now);

  @Delete("DELETE FROM sql_database WHERE name = #{name}")
  void deleteDatabase(String name);

  @Select("SELECT database_name, name, ddl FROM sql_table ORDER BY database_name, name")
  List<Row> selectTables();

  @Insert(
      "INSERT INTO sql_table (database_name, name, ddl, created_at, updated_at) VALUES (#{row.database}, #{row.name}, #{row.content}, #{now}, #{now})")
  void insertTable(Row row, long now);

  @Update(
      "UPDATE sql_table SET ddl = #{row.content}, updated_at = #{now} WHERE database_name = #{row.database} AND name = #{row.name}")
  int updateTable(Row row, long now);

  @Delete("DELETE FROM sql_table WHERE database_name = #{database} AND name = #{name}")
  void deleteTable(String database, String name);

  @Select("SELECT database_name, name, ddl FROM java_function ORDER BY database_name, name")
  List<Row> selectJavaFunctions();

  @Insert(
      "INSERT INTO java_function (database_name, name, ddl, created_at, updated_at) VALUES (#{row.database}, #{row.name}, #{row.content}, #{now}, #{now})")
  void insertJavaFunction(Row row, long now);

  @Update(
      "UPDATE java_function SET ddl = #{row.content}, updated_at = #{now} WHERE database_name = #{row.database} AND name = #{row.name}")
  int updateJavaFunction(Row row, long now);

  @Delete("DELETE FROM java_function WHERE database_name = #{database} AND name = #{name}")
  void deleteJavaFunction(String database, String name);

  @Select("SELECT '' AS database_name, name, sql_list FROM sql_function ORDER BY name")
  List<Row> selectFunctions();

  @Insert(
      "INSERT INTO sql_function (name, sql_list, created_at, updated_at) VALUES (#{row.name}, #{row.content}, #{now}, #{now})")
  void insertFunction(Row row, long now);

  @Update(
      "UPDATE sql_function SET sql_list = #{row.content}, updated_at = #{now} WHERE name = #{row.name}")
  int updateFunction(Row row, long now);

  @Delete("DELETE FROM sql_function WHERE name = #{name}")
  void deleteFunction(String name);

  @Select("SELECT '' AS database_name, name, function_name FROM sql_api ORDER BY name")
  List<Row> selectApis();

  @Insert(
      "INSERT INTO sql_api (name, function_name, created_at, updated_at) VALUES (#{row.name}, #{row.content}, #{now}, #{now})")
  void insertApi(Row row, long now);

  @Update(
      "UPDATE sql_api SET function_name = #{row.content}, updated_at = #{now} WHERE name = #{row.name}")
  int updateApi(Row row, long now);

  @Delete("DELETE FROM sql_api WHERE name = #{name}")
  void deleteApi(String name);
}
