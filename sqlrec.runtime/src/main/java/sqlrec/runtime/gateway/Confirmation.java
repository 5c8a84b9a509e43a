package sqlrec.runtime.gateway;

import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.gateway.PassedStatement;
import sqlrec.api.table.Table;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.DdlText;

/**
 * Runs {@code USE} or {@code SET} in the gateway and then in the engine, for a session that asks.
 */
record Confirmation(Passage passage, Supplier<Table> inEngine) {
  Table of(Statement.Use use) {
    return afterGateway(
        () -> {
          String name = passage.generation().definitions().database(use.database().text()).name();
          return passage.remote().use(passage.channel(), name);
        });
  }

  /** Flink checks the option as one of a statement, so that its session still holds no variable. */
  Table of(Statement.SetVariable set) {
    String value = set.value();
    if (value != null && set.name().equals(Dialect.VARIABLE)) {
      return ofDialect(Dialect.named(value));
    }
    PassedStatement trial =
        new PassedStatement(
            "SHOW CURRENT CATALOG",
            passage.caller(),
            value == null ? Map.of() : Map.of(set.name(), value),
            PassedStatement.NO_LIMIT);
    return afterGateway(() -> passage.remote().attempt(passage.channel(), trial));
  }

  /** The engine runs a dialect whether or not Flink does, so Flink's refusal changes nothing. */
  private Table ofDialect(String dialect) {
    Map<String, String> option =
        Wording.nameInFlink(dialect, passage.generation().dialects())
            .map(name -> Map.of(Dialect.VARIABLE, name))
            .orElse(Map.of());
    PassedStatement trial =
        new PassedStatement("SHOW DATABASES", passage.caller(), option, PassedStatement.NO_LIMIT);
    return afterGateway(
        () -> {
          try {
            return passage.remote().attempt(passage.channel(), trial);
          } catch (SqlRecException failure) {
            if (failure.code() == ErrorCode.CANCELLED) {
              throw failure;
            }
            return false;
          }
        });
  }

  private Table afterGateway(BooleanSupplier inGateway) {
    boolean isConfirmed = passage.remote().isConfirming() && passage.isAllowed() && ask(inGateway);
    Table ours = inEngine.get();
    return isConfirmed ? Passage.OK : ours;
  }

  /** A gateway that is down must not stop the engine's work, and is told when it is next used. */
  private static boolean ask(BooleanSupplier inGateway) {
    try {
      return inGateway.getAsBoolean();
    } catch (SqlRecException failure) {
      if (failure.code() == ErrorCode.STORE) {
        return false;
      }
      throw new SqlRecException(failure.code(), DdlText.maskedIn(failure.reason()));
    }
  }
}
