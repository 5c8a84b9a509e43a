package sqlrec.frontend.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.AsciiString;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.Role;
import sqlrec.api.table.Table;
import sqlrec.frontend.rest.http.Exchange;
import sqlrec.frontend.rest.http.Response;

/** {@code POST /api/v1/<name>}. A request of ordinary size never leaves its event loop here. */
final class ApiRoute {
  private static final String DEGRADED = "sqlrec-degraded";
  private static final AsciiString VERSION = AsciiString.cached("sqlrec-version");
  private static final int MOST_BYTES_ON_LOOP = 64 << 10;
  private static final int MOST_CELLS_ON_LOOP = 4096;

  private final Engine engine;
  private final int backlogMillis;
  private final Map<EventLoop, Backlog> backlogs = new ConcurrentHashMap<>();
  private final Map<String, ApiCodec> codecs = new ConcurrentHashMap<>();

  ApiRoute(Engine engine, int backlogMillis) {
    this.engine = engine;
    this.backlogMillis = backlogMillis;
  }

  void serve(Exchange exchange, Caller caller) {
    String path = exchange.path();
    ApiRequest request;
    String name = "";
    try {
      name = decode(path.substring(Math.min(path.length(), Route.API.path.length() + 1)));
      if (!caller.mayCall(name)) {
        caller.require(Role.DEVELOPER, "API `" + name + "` is not granted, so it");
      }
      requireTime(exchange.loop());
      request = engine.request(name);
    } catch (RuntimeException e) {
      ApiCodec served = codecs.get(name.toLowerCase(Locale.ROOT));
      if (served != null && SqlRecException.from(e).code() == ErrorCode.OVERLOADED) {
        exchange.countAs(served.route());
      }
      exchange.respond(
          e instanceof SqlRecException known && known.code() == ErrorCode.NOT_FOUND
              ? Response.message(HttpResponseStatus.NOT_FOUND, known.reason())
              : failed(e));
      return;
    }
    ApiCodec codec = codec(name.toLowerCase(Locale.ROOT), request.inputs());
    exchange.countAs(codec.route());
    if (exchange.bodyLength() <= MOST_BYTES_ON_LOOP) {
      read(exchange, request, codec);
    } else {
      Thread.ofVirtual().name("sqlrec-rest").start(() -> read(exchange, request, codec));
    }
  }

  private void requireTime(EventLoop loop) {
    Backlog backlog = backlogs.get(loop);
    if (backlog == null) {
      backlog = backlogs.computeIfAbsent(loop, _ -> new Backlog(loop, backlogMillis));
    }
    if (loop.inEventLoop() && !backlog.admits()) {
      throw new SqlRecException(
          ErrorCode.OVERLOADED,
          "the server is over " + backlogMillis + " ms behind (REST_MAX_BACKLOG); try again");
    }
  }

  private static String decode(String name) {
    if (name.isEmpty()) {
      throw new BadRequestException("the API name is empty; use /api/v1/<name>");
    }
    try {
      return name.indexOf('%') < 0 ? name : URLDecoder.decode(name.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new BadRequestException("the API name is not properly percent-encoded");
    }
  }

  /** Names are users' text, and may hold what a header cannot. */
  private static String encode(String statement) {
    return URLEncoder.encode(statement, UTF_8).replace("+", "%20").replace("%3A", ":");
  }

  private ApiCodec codec(String name, List<ApiRequest.Input> inputs) {
    ApiCodec codec = codecs.get(name);
    if (codec == null || !codec.reads(inputs)) {
      codec = new ApiCodec(name, inputs);
      codecs.put(name, codec);
    }
    return codec;
  }

  private static void read(Exchange exchange, ApiRequest request, ApiCodec codec) {
    ApiCodec.Call call;
    try {
      call = codec.read(exchange.body(), exchange.bodyLength(), exchange.limits().json());
    } catch (RuntimeException | Error e) {
      request.abandon();
      exchange.respond(versioned(failed(e), request.version()));
      return;
    }
    if (exchange.loop().inEventLoop()) {
      run(exchange, request, codec, call);
    } else {
      exchange.loop().execute(() -> run(exchange, request, codec, call));
    }
  }

  private static void run(
      Exchange exchange, ApiRequest request, ApiCodec codec, ApiCodec.Call call) {
    if (exchange.isDisconnected()) {
      request.abandon();
      return;
    }
    exchange.trace().ifPresent(request::continueTrace);
    CompletableFuture<ApiRequest.Result> outcome;
    try {
      outcome = request.run(call.tables(), call.variables(), call.metricTags(), exchange.loop());
    } catch (RuntimeException | Error e) {
      outcome = CompletableFuture.failedFuture(e);
    }
    exchange.onDisconnect(request::cancel);
    String version = request.version();
    var _ =
        outcome.whenComplete(
            (result, failure) -> {
              if (failure != null) {
                exchange.respond(versioned(failed(failure), version));
              } else if (isLarge(result.table())) {
                Routes.offLoop(exchange, () -> versioned(write(exchange, codec, result), version));
              } else {
                exchange.respond(versioned(write(exchange, codec, result), version));
              }
            });
  }

  private static Response versioned(Response response, String version) {
    return version.isEmpty() ? response : response.with(VERSION, version);
  }

  private static boolean isLarge(@Nullable Table table) {
    return table != null && (long) table.rowCount() * table.schema().size() > MOST_CELLS_ON_LOOP;
  }

  private static Response write(Exchange exchange, ApiCodec codec, ApiRequest.Result result) {
    try {
      Response answer = codec.write(result, exchange.limits().json());
      return result.degraded().isEmpty()
          ? answer
          : answer.with(
              DEGRADED, result.degraded().stream().map(ApiRoute::encode).collect(joining(", ")));
    } catch (RuntimeException | Error e) {
      return failed(e);
    }
  }

  private static Response failed(Throwable failure) {
    return Failures.response(failure, "execute function error: ");
  }
}
