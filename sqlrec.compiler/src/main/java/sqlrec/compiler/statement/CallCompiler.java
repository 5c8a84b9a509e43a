package sqlrec.compiler.statement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.Argument;
import sqlrec.api.function.TableCall;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.Environment;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.CallArguments;
import sqlrec.compiler.program.CallSite;
import sqlrec.compiler.program.Callee;
import sqlrec.compiler.program.Effects;
import sqlrec.compiler.program.Program;
import sqlrec.parser.statement.CallArgument;
import sqlrec.parser.statement.Name;
import sqlrec.parser.statement.Statement;

/** Compiles {@code CALL}. */
final class CallCompiler {
  private CallCompiler() {}

  /**
   * With {@code needsColumns}, a function that does not declare its columns is run once to learn
   * them.
   */
  static Compiled compile(Statement.Call call, Names names, boolean needsColumns) {
    List<Argument> arguments = new ArrayList<>();
    int[] slots = new int[call.arguments().size()];
    for (CallArgument argument : call.arguments()) {
      slots[arguments.size()] =
          argument instanceof CallArgument.Named named ? names.cached(named.name()).slot() : -1;
      arguments.add(
          switch (argument) {
            case CallArgument.Named(Name name) ->
                new Argument.CacheTable(names.cached(name).name(), names.cached(name).schema());
            case CallArgument.Literal(String value) -> new Argument.Constant(value);
            case CallArgument.Variable variable ->
                new Argument.Variable(variable.name(), variable.fallback());
          });
    }
    boolean replays = call.replayBy() != null;
    if (replays && (call.async() || call.partitionBy() != null)) {
      throw new SqlRecException(
          ErrorCode.INVALID, "REPLAY goes with neither ASYNC nor PARTITION BY");
    }
    int partitioned = partitioned(call, names, slots);
    Schema like = like(call, names);
    CallSite site = new CallSite(call, arguments, slots, partitioned, like, null);
    Effects effects = Effects.BARRIER;
    if (call.function() instanceof CallArgument.Named(Name name)) {
      Callee callee = resolve(site, name, names, replays || (needsColumns && !call.async()));
      site = new CallSite(call, arguments, slots, partitioned, like, callee);
      effects =
          switch (callee) {
            case Callee.Sql sql -> sql.program().effects();
            case Callee.Packed packed ->
                new Effects(
                    Set.of(),
                    Set.of(),
                    packed.function().setsVariables(),
                    packed.function().hasSideEffects());
          };
    } else if (call.likeTable() == null && call.likeFunction() == null && !call.async()) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "a call whose function is named by a variable needs LIKE table or LIKE FUNCTION 'name'");
    } else {
      names.noteCallByVariable();
    }
    if (call.async()) {
      // It starts after earlier writes to what it reads, and holds nothing back.
      effects = new Effects(effects.reads(), Set.of(), false, true);
    }
    return new Compiled(
        new Action.Call(site),
        call.async() ? null : site.result(),
        effects,
        Arrays.stream(slots).filter(slot -> slot >= 0).boxed().collect(Collectors.toSet()),
        Set.of(),
        false);
  }

  private static Callee resolve(CallSite site, Name name, Names names, boolean needsColumns) {
    try {
      Callee callee = site.resolve(name.text(), names.environment());
      if (site.replay() != null && callee instanceof Callee.Packed packed) {
        // Learning its columns would call it.
        SqlRecException refusal = packed.refusalOfDryRun();
        if (refusal != null) {
          throw refusal;
        }
      }
      if (callee instanceof Callee.Sql sql) {
        names.callees().add(sql.program());
      } else if (needsColumns
          && callee instanceof Callee.Packed packed
          && packed.promised() == null
          && packed.call().output() instanceof TableCall.Discovered) {
        return new Callee.Packed(
            packed.function(),
            packed.call(),
            discover(packed, site.arguments(), names.environment()));
      }
      return callee;
    } catch (SqlRecException refusal) {
      throw refusal.at(name.position());
    }
  }

  private static Schema discover(
      Callee.Packed callee, List<Argument> arguments, Environment environment) {
    try {
      Table sample =
          environment.probe(
              callee.call(),
              CallArguments.of(
                  arguments,
                  position -> Table.empty(((Argument.CacheTable) arguments.get(position)).schema()),
                  _ -> null));
      if (sample == null || sample.schema().size() == 0) {
        throw new SqlRecException(ErrorCode.INVALID, "it gave no columns");
      }
      return sample.schema();
    } catch (RuntimeException failure) {
      throw SqlRecException.from(failure)
          .within("cannot learn the columns of " + callee.name())
          .noting("; give them with LIKE");
    }
  }

  private static int partitioned(Statement.Call call, Names names, int[] slots) {
    Name table = call.partitionBy();
    if (table == null) {
      return -1;
    }
    int slot = names.cached(table).slot();
    return IntStream.range(0, slots.length)
        .filter(i -> slots[i] == slot)
        .findFirst()
        .orElseThrow(
            () ->
                new SqlRecException(
                        ErrorCode.INVALID,
                        "`"
                            + table.text()
                            + "` is to be partitioned, and is not an argument of the call")
                    .at(table.position()));
  }

  private static @Nullable Schema like(Statement.Call call, Names names) {
    Name function = call.likeFunction();
    if (function == null) {
      return call.likeTable() == null ? null : names.cached(call.likeTable()).schema();
    }
    Program program = names.environment().sqlFunction(function.key());
    if (program == null) {
      throw new SqlRecException(
              ErrorCode.NOT_FOUND,
              "no SQL function `"
                  + function.key()
                  + "`"
                  + Spelling.hint(function.key(), names.environment().sqlFunctionNames()))
          .at(function.position());
    }
    names.callees().add(program);
    return program.result();
  }
}
