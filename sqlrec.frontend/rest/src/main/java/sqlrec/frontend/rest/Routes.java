package sqlrec.frontend.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.function.Consumer;
import java.util.function.Supplier;
import sqlrec.api.engine.Engine;
import sqlrec.frontend.rest.http.Exchange;
import sqlrec.frontend.rest.http.Response;

/** Picks the route of each request. Only APIs and probes stay on the event loop. */
final class Routes implements Consumer<Exchange> {
  private static final String API = "/api/v1";
  private static final String SQL = "/sql/v1";
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

  private final Engine engine;
  private final boolean takesSql;
  private final ApiRoute api;

  Routes(Engine engine, boolean takesSql) {
    this.engine = engine;
    this.takesSql = takesSql;
    this.api = new ApiRoute(engine);
  }

  @Override
  public void accept(Exchange exchange) {
    String path = exchange.path();
    if (isUnder(path, API)) {
      if (takesPost(exchange)) {
        api.serve(exchange, path.substring(Math.min(path.length(), API.length() + 1)));
      }
      return;
    }
    String route = isUnder(path, SQL) ? SQL : path;
    switch (route) {
      case SQL -> changing(exchange, route, () -> SqlRoute.serve(engine, exchange));
      case "/apply/v1" -> changing(exchange, route, () -> ApplyRoute.serve(engine, exchange));
      case "/metrics" -> {
        if (takesGet(exchange, route)) {
          offLoop(
              exchange,
              () ->
                  new Response(
                      HttpResponseStatus.OK,
                      PROMETHEUS_TEXT,
                      engine.meters().scrape().getBytes(UTF_8),
                      null));
        }
      }
      // The port opens only once the engine has compiled its catalog, so up means ready.
      case "/health", "/ready" -> {
        if (takesGet(exchange, route)) {
          exchange.respond(Response.message(HttpResponseStatus.OK, "ok"));
        }
      }
      default ->
          exchange.respond(
              Response.message(
                  HttpResponseStatus.NOT_FOUND,
                  "unknown path " + path + "; APIs are at " + API + "/<name>"));
    }
  }

  private void changing(Exchange exchange, String route, Supplier<Response> work) {
    exchange.countAs(route);
    if (!takesSql) {
      exchange.respond(
          Response.message(
              HttpResponseStatus.FORBIDDEN, route + " is switched off (ENABLE_REST_SQL_API)"));
    } else if (takesPost(exchange)) {
      offLoop(exchange, work);
    }
  }

  static void offLoop(Exchange exchange, Supplier<Response> work) {
    Thread.ofVirtual()
        .name("sqlrec-rest")
        .start(
            () -> {
              try {
                exchange.respond(work.get());
              } catch (RuntimeException | Error e) {
                exchange.respond(Failures.response(e, ""));
              }
            });
  }

  private static boolean isUnder(String path, String root) {
    return path.startsWith(root)
        && (path.length() == root.length() || path.charAt(root.length()) == '/');
  }

  private static boolean takesPost(Exchange exchange) {
    return takes(exchange, exchange.method().equals(HttpMethod.POST), "POST");
  }

  private static boolean takesGet(Exchange exchange, String route) {
    exchange.countAs(route);
    return takes(
        exchange,
        exchange.method().equals(HttpMethod.GET) || exchange.method().equals(HttpMethod.HEAD),
        "GET, HEAD");
  }

  private static boolean takes(Exchange exchange, boolean isAllowed, String allowed) {
    if (!isAllowed) {
      exchange.respond(
          Response.message(
                  HttpResponseStatus.METHOD_NOT_ALLOWED,
                  exchange.path() + " does not take " + exchange.method() + "; use " + allowed)
              .allowing(allowed));
    }
    return isAllowed;
  }
}
