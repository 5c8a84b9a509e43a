package sqlrec.frontend.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Map;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.Session;
import sqlrec.api.engine.Site;
import sqlrec.api.inspect.Inspector;
import sqlrec.api.table.Table;

/** A request for data. All that it does, it does in its caller's name. */
record Visit(Engine engine, Site.Request request) {
  /** A plus sign in a path is no space. */
  static String decode(String text) {
    try {
      return URLDecoder.decode(text.replace("+", URLEncoder.encode("+", UTF_8)), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new SqlRecException(ErrorCode.BAD_VALUE, "the address has a malformed escape", e);
    }
  }

  Caller caller() {
    return requireNonNull(request.caller());
  }

  Inspector catalog() {
    return engine.inspect(caller());
  }

  boolean takesSql() {
    return request.settings().get(Settings.ENABLE_REST_SQL_API);
  }

  /** A session that is cancelled when the browser gives up. */
  Session openSession(Map<String, String> variables) {
    Session session = engine.openSession(caller(), variables, Map.of());
    request.onDisconnect().accept(session::cancel);
    return session;
  }

  Table run(String statement) {
    try (Session session = openSession(Map.of())) {
      return session.execute(SqlText.of(statement));
    }
  }

  /** A parameter of the query string that counts from 1. */
  int count(String name, int unlessGiven) {
    for (String pair : request.query().split("&")) {
      if (pair.startsWith(name + "=")) {
        String value = pair.substring(name.length() + 1);
        if (!value.matches("0*[1-9]\\d{0,8}")) {
          throw new SqlRecException(
              ErrorCode.BAD_VALUE,
              "`" + name + "` is '" + value + "': expected a whole number from 1 to 999999999");
        }
        return Integer.parseInt(value);
      }
    }
    return unlessGiven;
  }
}
