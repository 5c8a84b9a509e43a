package sqlrec.compiler.analysis;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.DelegatingScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.compiler.Environment;

/** Puts the validator's complaints in the user's words, with the nearest name for a wrong one. */
record Rewording(
    Environment environment, String database, Collection<Source> cacheTables, Validator validator) {
  private static final Pattern NO_COLUMN =
      Pattern.compile(
          "(?:Column|Unknown identifier|Unknown field) '(.*?)'(?: not found in (?:any table|table '(.*)'))?");
  private static final Pattern NO_OBJECT =
      Pattern.compile("(Object|Table) '(.*?)' not found(?: within '(.*)')?.*");
  private static final Pattern NO_FUNCTION =
      Pattern.compile("No match found for function signature (.*?)(\\(.*)");
  private static final Pattern NO_COMMON_TYPE =
      Pattern.compile("Cannot infer return type for (.*); operand types: \\[(.*)]");

  SqlRecException of(String message) {
    Matcher column = NO_COLUMN.matcher(message);
    if (column.matches()) {
      return noColumn(column.group(1), column.group(2));
    }
    Matcher table = NO_OBJECT.matcher(message);
    if (table.matches()) {
      return table.group(1).equals("Table")
          ? notFound("no table `%s` in FROM", table.group(2), aliases())
          : noTable(table.group(2), table.group(3), validator.failedAtQualifiedName());
    }
    Matcher function = NO_FUNCTION.matcher(message);
    if (function.matches()) {
      return noFunction(function.group(1), function.group(2));
    }
    return new SqlRecException(ErrorCode.INVALID, plain(message));
  }

  private static String plain(String message) {
    if (message.contains("'$SCALAR_QUERY'")) {
      return "a subquery used as a value must give one column";
    }
    return NO_COMMON_TYPE
        .matcher(message)
        .replaceFirst("the arguments of $1 have no common type: $2; CAST them to one")
        .replaceFirst(
            "Cast function cannot convert value of type (.*) to type", "cannot cast $1 to")
        .replace("Require at least 1 argument", "an ARRAY or MAP needs at least one element")
        .replace("Parameters must be of the same type", "the values have no common type")
        .replaceAll(" NOT NULL| CHARACTER SET \"[^\"]*\"|" + StandardOperators.OF_GROUP, "")
        .replaceAll("(?i)RecordType(:[a-z_]+)?", "ROW")
        .replaceAll("\\bCHAR\\(\\d+\\)", "VARCHAR")
        .replaceAll("\\s*\\R\\s*", " or ");
  }

  private SqlRecException noColumn(String name, @Nullable String qualifier) {
    List<String> known = new ArrayList<>();
    List<String> tables = new ArrayList<>();
    for (SelectScope scope : scopes()) {
      for (SqlValidatorNamespace child : scope.getChildren()) {
        String alias = aliasOf(child);
        if (qualifier == null || qualifier.equalsIgnoreCase(alias)) {
          tables.add(alias);
          known.addAll(columnsOf(child));
        }
      }
    }
    String table =
        qualifier != null
            ? qualifier
            : tables.size() == 1 && !tables.getFirst().contains("$") ? tables.getFirst() : null;
    return new SqlRecException(
        ErrorCode.NOT_FOUND,
        "no column `%s`%s%s"
            .formatted(
                name, table == null ? "" : " in `" + table + "`", Spelling.hint(name, known)));
  }

  private static List<String> columnsOf(SqlValidatorNamespace table) {
    try {
      return table.getRowType().getFieldNames();
    } catch (RuntimeException alsoInvalid) {
      return List.of();
    }
  }

  private SqlRecException noTable(String name, @Nullable String within, boolean isQualifier) {
    if (within != null) {
      return notFound(
          "no table `%s` in database `" + within + "`", name, environment.tableNames(within));
    }
    if (isQualifier) {
      return notFound("no database `%s`", name, environment.databases());
    }
    return notFound(
        "no table `%s`",
        name,
        Stream.of(
                environment.tableNames(database),
                cacheTables.stream().map(Source::name).toList(),
                validator.withNames())
            .flatMap(Collection::stream)
            .toList());
  }

  private SqlRecException noFunction(String spelled, String arguments) {
    String name = spelled.toLowerCase(Locale.ROOT);
    if (environment.tableFunctions().containsKey(name)
        || environment.sqlFunctionNames().contains(name)) {
      return new SqlRecException(
          ErrorCode.INVALID, "`" + name + "` is a table function; use it with CALL");
    }
    List<String> known =
        Stream.concat(
                environment.scalarFunctions().keySet().stream(), OperatorTable.standardNames())
            .sorted()
            .toList();
    return known.contains(name)
        ? new SqlRecException(
            ErrorCode.INVALID, "function `" + name + "` does not take " + arguments)
        : notFound("no function `%s`", spelled, known);
  }

  private List<String> aliases() {
    return scopes().stream()
        .flatMap(scope -> scope.getChildren().stream())
        .map(Rewording::aliasOf)
        .toList();
  }

  /** One that the user has not named has a dollar sign. */
  private static String aliasOf(SqlValidatorNamespace table) {
    SqlNode node = table.getEnclosingNode();
    return node == null ? "$" : SqlValidatorUtil.alias(node, 0);
  }

  /** The failed SELECT and those around it. */
  private List<SelectScope> scopes() {
    List<SelectScope> scopes = new ArrayList<>();
    for (SqlValidatorScope scope = validator.failedScope();
        scope instanceof DelegatingScope inner;
        scope = inner.getParent()) {
      if (scope instanceof SelectScope select) {
        scopes.add(select);
      }
    }
    return scopes;
  }

  private static SqlRecException notFound(String message, String name, Collection<String> known) {
    return new SqlRecException(
        ErrorCode.NOT_FOUND,
        message.replace("`%s`", "`" + name + "`") + Spelling.hint(name, known));
  }
}
