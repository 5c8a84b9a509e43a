package sqlrec.compiler.statement;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlDelete;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUpdate;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Position;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.Action.Write.Pace;
import sqlrec.compiler.program.Effects;
import sqlrec.compiler.program.Reshape;
import sqlrec.compiler.query.Query;
import sqlrec.compiler.query.TableAccess;
import sqlrec.parser.statement.Name;
import sqlrec.parser.statement.SyntaxTree;
import sqlrec.parser.statement.TableName;

/**
 * Compiles {@code INSERT}, {@code UPDATE} and {@code DELETE} to a query, and what to do with its
 * rows.
 */
final class WriteCompiler {
  private final Names names;
  private final SqlText source;

  private WriteCompiler(Names names, SqlText source) {
    this.names = names;
    this.source = source;
  }

  static Compiled compile(SyntaxTree tree, Names names) {
    WriteCompiler compiler = new WriteCompiler(names, tree.source());
    Action.Write write =
        switch (tree.root()) {
          case SqlInsert insert -> compiler.insert(insert);
          case SqlUpdate update -> compiler.update(update);
          case SqlDelete delete -> compiler.delete(delete);
          default ->
              throw new SqlRecException(
                  ErrorCode.UNSUPPORTED, tree.root().getKind() + " is not supported");
        };
    return Compiled.of(write.query())
        .as(write, Action.Write.RESULT, new Effects(Set.of(), Set.of(write.table()), false, true));
  }

  private Action.Write insert(SqlInsert insert) {
    TableAccess table = target(insert.getTargetTable());
    Query query = names.compile(insert.getSource(), source);
    Schema schema = table.definition().schema();
    List<Integer> columns =
        insert.getTargetColumnList() == null
            ? IntStream.range(0, schema.size()).boxed().toList()
            : columns(insert.getTargetColumnList(), table);
    if (columns.size() != query.schema().size()) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "INSERT gives "
              + query.schema().size()
              + " value(s) for "
              + columns.size()
              + " column(s) "
              + columns.stream().map(schema::name).toList());
    }
    checkTypes(query.schema(), 0, columns, schema);
    WrittenTimes.refuseLiterals(source, insert.getSource(), columns, schema);
    Reshape reshape =
        Reshape.of(schema, IntStream.range(0, schema.size()).map(columns::indexOf).toArray());
    WrittenTimes times = WrittenTimes.of(source, query.schema(), 0, columns, schema);
    if (insert.isUpsert()) {
      // That is how the grammar marks a dialect's INSERT OVERWRITE.
      Query old = matchingRows(insert.getTargetTable(), null, null, List.of());
      return new Action.Write(
          query,
          table,
          Pace.AT_ONCE,
          rows -> table.insert(reshape.apply(times.checked(rows))),
          new Action.Write.Replacing(
              old,
              (before, rows) ->
                  new Overwrite(
                          table,
                          Reshape.conform(before, schema),
                          reshape.apply(times.checked(rows)))
                      .run()));
    }
    Pace pace =
        query.tables().stream().allMatch(table::takesWritesDuringScanOf)
            ? Pace.WHILE_READING
            : Pace.AFTER_READING;
    return new Action.Write(
        query, table, pace, rows -> table.insert(reshape.apply(times.checked(rows))));
  }

  private Action.Write update(SqlUpdate update) {
    TableAccess table = target(update.getTargetTable());
    Schema schema = table.definition().schema();
    List<Integer> columns = columns(update.getTargetColumnList(), table);
    Query query =
        matchingRows(
            update.getTargetTable(),
            update.getAlias(),
            update.getCondition(),
            update.getSourceExpressionList());
    checkTypes(query.schema(), schema.size(), columns, schema);
    WrittenTimes.refuseLiterals(source, update.getSourceExpressionList(), columns, schema);
    WrittenTimes times = WrittenTimes.of(source, query.schema(), schema.size(), columns, schema);
    Reshape after =
        Reshape.of(
            schema,
            IntStream.range(0, schema.size())
                .map(
                    column ->
                        columns.contains(column) ? schema.size() + columns.indexOf(column) : column)
                .toArray());
    return new Action.Write(
        query,
        table,
        Pace.AT_ONCE,
        rows -> table.update(Reshape.conform(rows, schema), after.apply(times.checked(rows))));
  }

  private Action.Write delete(SqlDelete delete) {
    TableAccess table = target(delete.getTargetTable());
    Query query =
        matchingRows(delete.getTargetTable(), delete.getAlias(), delete.getCondition(), List.of());
    return new Action.Write(
        query,
        table,
        Pace.AT_ONCE,
        rows -> table.delete(Reshape.conform(rows, table.definition().schema())));
  }

  /** Refuses what no value could convert, so that it shows before any row is written. */
  private static void checkTypes(Schema given, int first, List<Integer> columns, Schema table) {
    for (int i = 0; i < columns.size(); i++) {
      DataType from = given.type(first + i);
      DataType to = table.type(columns.get(i));
      if (from.parts().isEmpty() != to.parts().isEmpty()
          && from.kind() != TypeKind.NULL
          && to.kind() != TypeKind.VARCHAR) {
        throw new SqlRecException(
            ErrorCode.INVALID,
            "column `%s` has type %s, and cannot take %s"
                .formatted(table.name(columns.get(i)), to, from));
      }
    }
  }

  /** {@code SELECT *, more FROM table WHERE condition}. */
  private Query matchingRows(
      SqlNode table,
      @Nullable SqlIdentifier alias,
      @Nullable SqlNode condition,
      List<SqlNode> more) {
    SqlParserPos place = table.getParserPosition();
    SqlNodeList list = new SqlNodeList(place);
    list.add(SqlIdentifier.star(place));
    more.forEach(value -> list.add(SqlValidatorUtil.addAlias(value, "new$" + list.size())));
    SqlNode from = alias == null ? table : SqlValidatorUtil.addAlias(table, alias.getSimple());
    return names.compile(
        new SqlSelect(
            place, null, list, from, condition, null, null, null, null, null, null, null, null),
        source);
  }

  private TableAccess target(SqlNode node) {
    if (!(node instanceof SqlIdentifier identifier) || identifier.names.size() > 2) {
      throw new SqlRecException(
              ErrorCode.INVALID, "a write needs a plain table name, with its database or without")
          .at(positionOf(node));
    }
    Name table = new Name(Util.last(identifier.names), positionOf(node));
    if (identifier.isSimple() && names.findCached(table) != null) {
      throw new SqlRecException(
              ErrorCode.INVALID, "`" + table.text() + "` is a cache table, and those are read-only")
          .at(table.position());
    }
    TableAccess access =
        names.stored(
            new TableName(
                identifier.isSimple()
                    ? null
                    : new Name(identifier.names.getFirst(), table.position()),
                table));
    access.checkUsable();
    if (!access.canWrite()) {
      throw new SqlRecException(ErrorCode.UNSUPPORTED, "table `" + table.text() + "` is read-only")
          .at(table.position());
    }
    return access;
  }

  private List<Integer> columns(SqlNodeList list, TableAccess table) {
    List<Integer> columns = new ArrayList<>();
    for (SqlNode node : list) {
      String name = Util.last(((SqlIdentifier) node).names);
      try {
        int column = table.definition().schema().require(name, table.definition().displayName());
        if (columns.contains(column)) {
          throw new SqlRecException(ErrorCode.INVALID, "column `" + name + "` is given twice");
        }
        columns.add(column);
      } catch (SqlRecException refusal) {
        throw refusal.at(positionOf(node));
      }
    }
    return columns;
  }

  private Position positionOf(SqlNode node) {
    return source.at(
        node.getParserPosition().getLineNum(), node.getParserPosition().getColumnNum());
  }
}
