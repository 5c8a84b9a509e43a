package sqlrec.runtime.generation;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;
import sqlrec.api.function.ScalarFunction;
import sqlrec.api.function.TableFunction;
import sqlrec.compiler.ProgramCompiler;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.extension.Extensions;
import sqlrec.runtime.function.FlinkFunctions;
import sqlrec.runtime.function.JavaFunction;
import sqlrec.runtime.function.StartLimit;
import sqlrec.runtime.service.CallService;

/** One generation's functions: those of packs, and the classes that CREATE FUNCTION has named. */
final class Functions {
  private final Extensions extensions;
  private final Map<String, ScalarFunction> scalars;
  private final Map<String, TableFunction> tables;
  private final Map<Definition.Key, JavaFunction> loaded = new HashMap<>();

  Functions(Extensions extensions, Services services) {
    this.extensions = extensions;
    scalars = new HashMap<>(extensions.scalarFunctions());
    tables = new HashMap<>(extensions.tableFunctions());
    services.functions().forEach(function -> tables.putIfAbsent(function.name(), function));
  }

  Map<String, ScalarFunction> scalars() {
    return scalars;
  }

  Map<String, TableFunction> tables() {
    return tables;
  }

  Map<Definition.Key, JavaFunction> loaded() {
    return loaded;
  }

  boolean isBuiltIn(String name) {
    return extensions.scalarFunctions().containsKey(name)
        || extensions.tableFunctions().containsKey(name)
        || tables.get(name) instanceof CallService
        || ProgramCompiler.standardFunctions().contains(name);
  }

  /** Adds a Java function, keeping the previous generation's instance if its class is the same. */
  void load(Entry.JavaClass entry, @Nullable Functions previous, StartLimit limit) {
    Definition.Key key = entry.key();
    String usualName = FlinkFunctions.usualName(entry.className());
    if (isBuiltIn(key.name()) && !key.name().equals(usualName)) {
      throw new SqlRecException(
          ErrorCode.ALREADY_EXISTS, "a built-in function has that name; choose another");
    }
    if (usualName != null) {
      ScalarFunction own = extensions.scalarFunctions().get(usualName);
      if (own != null) {
        scalars.put(key.database() + "." + key.name(), own);
      }
      return;
    }
    Class<?> type = extensions.classes().apply(entry.className());
    JavaFunction function = previous == null ? null : previous.loaded.get(key);
    if (function == null || function.type() != type) {
      try {
        function = limit.call(() -> JavaFunction.of(key.name(), type));
      } catch (SqlRecException failure) {
        throw failure.within("class " + entry.className());
      }
    } else {
      function.users().join();
    }
    if (function.scalar() != null) {
      scalars.put(key.database() + "." + key.name(), function.scalar());
    } else if (key.database().equals(Definitions.DEFAULT_DATABASE)) {
      tables.put(key.name(), requireNonNull(function.table()));
    } else {
      function.users().leave();
      throw new SqlRecException(
          ErrorCode.INVALID,
          "CALL finds table functions only in database `default`; create it there");
    }
    loaded.put(key, function);
  }

  void release() {
    loaded.values().forEach(function -> function.users().leave());
  }

  /** The class behind a Java function; any other function stands for itself. */
  @SuppressWarnings("ReferenceEquality") // Users' classes may define equality as they like.
  Object providerOf(Object function) {
    return loaded.values().stream()
        .filter(java -> java.scalar() == function || java.table() == function)
        .<Object>map(JavaFunction::type)
        .findFirst()
        .orElse(function);
  }
}
