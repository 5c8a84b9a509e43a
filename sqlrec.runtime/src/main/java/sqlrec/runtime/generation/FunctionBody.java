package sqlrec.runtime.generation;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.compiler.Environment;
import sqlrec.compiler.ProgramCompiler;
import sqlrec.compiler.program.Program;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.extension.Extensions;

/**
 * Compiles a function's statements, going on after an error so that a check can report them all.
 */
final class FunctionBody {
  private final String name;
  private final ProgramCompiler compiler;
  private final List<SqlRecException> errors = new ArrayList<>();

  /** Tables whose statements failed. Missing them later is no new error. */
  private final List<String> lostTables = new ArrayList<>();

  FunctionBody(String name, Environment environment) {
    this.name = name;
    this.compiler = ProgramCompiler.forFunction(name, environment);
  }

  /** A deployment is one statement. Any other function has a header, and at least a RETURN. */
  void addAll(List<SqlText> sources, Extensions extensions) {
    boolean isDeployment = sources.size() == 1;
    sources.stream()
        .skip(isDeployment ? 0 : 1)
        .forEach(text -> add(text, extensions, isDeployment));
  }

  private void add(SqlText text, Extensions extensions, boolean isDeployment) {
    Statement statement = null;
    try {
      statement = extensions.parse(text);
      if (isDeployment && statement instanceof Statement.Deploy deploy) {
        compiler.deploy(deploy);
      } else {
        compiler.add(statement);
      }
    } catch (RuntimeException | Error thrown) {
      SqlRecException failure = SqlRecException.from(thrown);
      String reason = failure.reason().toLowerCase(Locale.ROOT);
      if (lostTables.stream()
          .noneMatch(
              table -> reason.matches("(?s)no (cache )?table `" + Pattern.quote(table) + "`.*"))) {
        errors.add(
            (failure.code() == ErrorCode.SYNTAX
                    ? failure
                    : failure.within("in function `" + name + "`"))
                .at(text.start()));
      }
      switch (statement) {
        case Statement.CacheTable cache -> lostTables.add(cache.table().key());
        case Statement.DefineInput input -> lostTables.add(input.name().key());
        case null, default -> {}
      }
    }
  }

  List<SqlRecException> errors() {
    return errors;
  }

  Program finish() {
    return compiler.finish();
  }
}
