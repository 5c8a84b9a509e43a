package sqlrec.runtime.offline;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.engine.Caller;
import sqlrec.api.table.Table;
import sqlrec.compiler.Environment;
import sqlrec.compiler.ProgramCompiler;
import sqlrec.compiler.program.Program;
import sqlrec.parser.statement.Statement;
import sqlrec.parser.statement.TableName;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.table.TableHandle;

/**
 * A session as it is when it gives a statement. A job keeps it, and sees no later change.
 *
 * @param cacheTables in the order of their shapes
 */
public record Submitter(
    Caller caller,
    String database,
    List<ApiRequest.Input> cacheShapes,
    List<Table> cacheTables,
    Map<String, String> variables) {

  TableHandle table(TableName name, Generation generation) {
    String in = name.database() == null ? database : name.database().text();
    try {
      generation.definitions().require(Entry.tableKey(in, name.table().text()));
    } catch (SqlRecException missing) {
      throw missing.at(name.table().position());
    }
    return requireNonNull(generation.table(in, name.table().text()));
  }

  Program compile(Statement.Executable statement, Environment environment) {
    return ProgramCompiler.forStatement(statement, cacheShapes, database, environment);
  }
}
