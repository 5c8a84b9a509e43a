package sqlrec.runtime.gateway;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;
import sqlrec.api.gateway.PassedStatement;
import sqlrec.api.table.Table;
import sqlrec.runtime.definition.DdlText;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.generation.Generations;

/**
 * A session's counterpart in the gateway. It is opened when first needed, and built again if the
 * gateway forgets it. It holds nothing of the gateway's bundle, which may be upgraded meanwhile.
 */
public final class GatewaySession {
  /** The catalog of Flink's whose tables are the engine's too. */
  private static final String SHARED_CATALOG = "hive";

  /** A statement that shaped the session. It has no database if it ran in another catalog. */
  private record Step(PassedStatement statement, @Nullable String database) {}

  /**
   * Flink tells names apart by case, and passes over a drop of the wrong kind.
   *
   * @param path its database and name, as spelled
   */
  record Temporary(Definition.Key hidden, List<String> path, boolean isView) {}

  private final List<Step> history = new ArrayList<>();
  private final Set<Temporary> temporaries = new HashSet<>();
  private @Nullable String id;

  /** The database that the gateway has been told to use, if that is known. */
  private @Nullable String inUse;

  private @Nullable String movedTo;
  private boolean isAway;
  private boolean isConfirming;

  /** Where in the history an unfinished statement set begins, or -1. */
  private int setStart = -1;

  /** The database to which a statement has moved the gateway, once. */
  public Optional<String> takeDatabase() {
    Optional<String> database = Optional.ofNullable(movedTo);
    movedTo = null;
    return database;
  }

  /** See {@link sqlrec.api.engine.Session#confirmWithGateway}. */
  public void startConfirming() {
    isConfirming = true;
  }

  /** Never throws: a session that cannot be closed is left to the gateway's own expiry. */
  public void close(Generations generations) {
    if (id == null) {
      return;
    }
    try {
      Generation generation = generations.lease();
      try {
        Channel.of(generation, () -> {}).ifPresent(this::discard);
      } finally {
        generation.release();
      }
    } catch (SqlRecException shuttingDown) {
      logUnclosed(shuttingDown);
    }
  }

  /** Within a statement set, Flink takes nothing but writes. */
  boolean isConfirming() {
    return isConfirming && !isInSet();
  }

  /** Whether {@code USE CATALOG} has left the catalog that the engine knows. */
  public boolean isAway() {
    return isAway;
  }

  boolean isInSharedCatalog(List<String> path) {
    return path.size() < 3 ? !isAway : path.getFirst().equals(SHARED_CATALOG);
  }

  /** Whether Flink is collecting the writes of a statement set. */
  boolean isInSet() {
    return setStart >= 0;
  }

  /** The temporary tables and views, which hide those of the catalog. */
  Set<Temporary> temporaries() {
    return temporaries;
  }

  Table run(Channel channel, PassedStatement statement, String database, Effect effect) {
    String session = resume(channel);
    Step step = new Step(statement, isAway ? null : database);
    enter(channel, session, step.database);
    if (effect == Effect.ENDS_SET && isInSet()) {
      // Flink leaves the set even if its job then fails.
      history.subList(setStart, history.size()).clear();
      setStart = -1;
    }
    Table result;
    try {
      result = channel.execute(session, statement);
    } catch (SqlRecException failure) {
      if (effect == Effect.ENDS_SET
          || (isUnanswered(failure)
              && (isInSet() || (effect != Effect.NONE && effect != Effect.DEFINES)))) {
        // It may have run or not, so only a new session is known to match the history.
        discard(channel);
      }
      throw failure;
    }
    if (effect == Effect.MOVES) {
      follow(channel, session);
    } else if (effect == Effect.BEGINS_SET) {
      setStart = history.size();
    }
    if (effect == Effect.SHAPES_SESSION || effect == Effect.MOVES || isInSet()) {
      history.add(step);
    }
    return result;
  }

  /** Runs a statement that needs no database and leaves nothing behind. False with no session. */
  boolean attempt(Channel channel, PassedStatement statement) {
    return tryResume(channel).map(session -> channel.execute(session, statement)).isPresent();
  }

  /** False with no session, or if Flink refuses, as it does a database that only the engine has. */
  boolean use(Channel channel, String database) {
    Optional<String> session = tryResume(channel);
    try {
      session.ifPresent(open -> enter(channel, open, database));
      return session.isPresent();
    } catch (SqlRecException failure) {
      if (isUnanswered(failure)) {
        throw failure;
      }
      return false;
    }
  }

  /** Empty if the gateway gives no session, as when it is full or its metastore is down. */
  private Optional<String> tryResume(Channel channel) {
    int steps = history.size();
    try {
      return Optional.of(resume(channel));
    } catch (SqlRecException failure) {
      boolean isForgotten = history.size() < steps;
      if (isForgotten || failure.code() == ErrorCode.CANCELLED) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  private void enter(Channel channel, String session, @Nullable String database) {
    if (database != null && !database.equals(inUse)) {
      inUse = null;
      Table _ = channel.execute(session, PassedStatement.of("USE " + DdlText.quoted(database)));
      inUse = database;
    }
  }

  private void follow(Channel channel, String session) {
    try {
      String catalog = current(channel, session, "CATALOG");
      inUse = catalog.equals(SHARED_CATALOG) ? current(channel, session, "DATABASE") : null;
    } catch (SqlRecException failure) {
      discard(channel);
      throw failure;
    }
    movedTo = inUse;
    isAway = inUse == null;
  }

  private static String current(Channel channel, String session, String what) {
    return String.valueOf(
        channel.execute(session, PassedStatement.of("SHOW CURRENT " + what)).column(0).get(0));
  }

  private String resume(Channel channel) {
    if (id != null && channel.isOpen(id)) {
      return id;
    }
    String session = channel.open();
    id = session;
    inUse = null;
    for (int index = 0; index < history.size(); index++) {
      Step step = history.get(index);
      try {
        enter(channel, session, step.database);
        Table _ = channel.execute(session, step.statement);
        // A step may be a USE.
        inUse = isInSet() && index >= setStart ? inUse : null;
      } catch (SqlRecException failure) {
        discard(channel);
        throw isUnanswered(failure) ? failure : forget(failure);
      }
    }
    return session;
  }

  /** Going on with part of a session could send a statement to another table than was meant. */
  private SqlRecException forget(SqlRecException cause) {
    history.clear();
    temporaries.clear();
    isAway = false;
    setStart = -1;
    return cause
        .within("the gateway has lost this session, and it cannot be built again")
        .noting(
            "; its temporary objects, jars and catalogs are gone, and this statement has not run");
  }

  private void discard(Channel channel) {
    String session = id;
    id = null;
    try {
      if (session != null) {
        channel.close(session);
      }
    } catch (SqlRecException failure) {
      logUnclosed(failure);
    }
  }

  private static boolean isUnanswered(SqlRecException failure) {
    return failure.code() == ErrorCode.STORE || failure.code() == ErrorCode.CANCELLED;
  }

  static void logUnclosed(SqlRecException failure) {
    LoggerFactory.getLogger(GatewaySession.class)
        .warn("a session of the gateway is left to expire: {}", failure.getMessage());
  }
}
