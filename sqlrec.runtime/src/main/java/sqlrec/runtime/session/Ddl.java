package sqlrec.runtime.session;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;
import sqlrec.parser.statement.Statement;
import sqlrec.parser.statement.TableName;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;

/** Turns a {@code CREATE} or {@code DROP} into an edit of the catalog. */
record Ddl(Definitions definitions, String database) {
  static String success(Statement.Defining statement) {
    return switch (statement) {
          case Statement.CreateTable _ -> "create table";
          case Statement.DropTable _ -> "drop table";
          case Statement.CreateDatabase _ -> "create database";
          case Statement.DropDatabase _ -> "drop database";
          case Statement.CreateFunction _ -> "create function";
          case Statement.DropFunction _ -> "drop function";
          case Statement.CreateApi _ -> "create api";
          case Statement.DropApi _ -> "drop api";
          case Statement.DropSqlFunction _ -> "drop sql function";
        }
        + " success";
  }

  Edit edit(Statement.Defining statement) {
    return switch (statement) {
      case Statement.CreateTable create ->
          create(
              Entry.StoredTable.of(create, definitions.database(databaseOf(create.name())).name()),
              create.ifNotExists());
      case Statement.CreateDatabase create ->
          create(
              Entry.Database.named(create.name().text(), create.comment()), create.ifNotExists());
      case Statement.CreateFunction create ->
          create(
              Entry.JavaClass.of(create, definitions.database(databaseOf(create.name())).name()),
              create.ifNotExists());
      case Statement.DropFunction drop ->
          drop(
              Entry.key(
                  Definition.Kind.JAVA_FUNCTION,
                  databaseOf(drop.name()),
                  drop.name().table().text()),
              drop.ifExists());
      case Statement.CreateApi create -> {
        Entry.Api api = Entry.Api.of(create);
        yield create.orReplace()
            ? Edit.put(api.over(definitions.find(api.key())))
            : create(api, false);
      }
      case Statement.DropTable drop ->
          drop(
              Entry.tableKey(databaseOf(drop.name()), drop.name().table().text()), drop.ifExists());
      case Statement.DropApi drop -> dropApi(drop);
      case Statement.DropSqlFunction drop -> dropFunction(drop);
      case Statement.DropDatabase drop -> dropDatabase(drop);
    };
  }

  private String databaseOf(TableName name) {
    return name.database() == null ? database : name.database().text();
  }

  private Edit create(Entry entry, boolean ifNotExists) {
    if (definitions.find(entry.key()) == null) {
      return Edit.put(entry);
    }
    if (ifNotExists) {
      return Edit.NONE;
    }
    throw new SqlRecException(
        ErrorCode.ALREADY_EXISTS, Entry.describe(entry.key()) + " exists already");
  }

  private Edit drop(Definition.Key key, boolean ifExists) {
    return ifExists && definitions.find(key) == null
        ? Edit.NONE
        : Edit.remove(List.of(definitions.require(key).key()));
  }

  private Edit dropApi(Statement.DropApi drop) {
    if (definitions.find(Entry.key(Definition.Kind.SQL_FUNCTION, drop.name().text()))
            instanceof Entry.SqlFunction function
        && function.isDeployment()) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "API `" + function.name() + "` is part of a deployment; use DROP DEPLOYMENT");
    }
    return drop(Entry.key(Definition.Kind.API, drop.name().text()), drop.ifExists());
  }

  private Edit dropFunction(Statement.DropSqlFunction drop) {
    Edit edit = drop(Entry.key(Definition.Kind.SQL_FUNCTION, drop.name().text()), drop.ifExists());
    List<String> users =
        definitions.all(Entry.Api.class).stream()
            .filter(api -> api.function().equals(drop.name().key()))
            .map(api -> Entry.describe(api.key()))
            .toList();
    if (!users.isEmpty() && !edit.removed().isEmpty()) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "SQL function `" + drop.name().key() + "` is used by " + String.join(" and ", users));
    }
    return edit;
  }

  private Edit dropDatabase(Statement.DropDatabase drop) {
    String name = drop.name().key();
    if (name.equals(Definitions.DEFAULT_DATABASE) || name.equalsIgnoreCase(database)) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "database `" + name + "` cannot be dropped: it is the default one, or the one in use");
    }
    List<Definition.Key> content =
        definitions.all(Entry.class).stream()
            .map(Entry::key)
            .filter(key -> key.kind() != Definition.Kind.CHECKPOINT && key.database().equals(name))
            .toList();
    if (!content.isEmpty() && !drop.cascade()) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "database `"
              + name
              + "` still has "
              + content.stream().map(Entry::describe).collect(joining(", "))
              + "; drop them, or add CASCADE");
    }
    return Edit.remove(
        Stream.concat(
                content.stream(),
                drop(Entry.key(Definition.Kind.DATABASE, name), drop.ifExists()).removed().stream())
            .toList());
  }
}
