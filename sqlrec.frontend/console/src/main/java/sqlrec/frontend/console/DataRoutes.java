package sqlrec.frontend.console;

import static sqlrec.frontend.console.Answers.object;

import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition.Kind;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Site;
import sqlrec.codec.json.JsonLimits;
import sqlrec.codec.script.Quotes;

/** Every route under {@code /ui/api/}. Those that are posted to run what the user gives. */
final class DataRoutes {
  private static final List<Route> ROUTES =
      List.of(
          get("me", (visit, _) -> me(visit)),
          get("tables/databases", (visit, _) -> CatalogPages.list(visit, Kind.DATABASE)),
          get("tables/*/", (visit, at) -> CatalogPages.tables(visit, at.get(0))),
          get("tables/*/*", (visit, at) -> CatalogPages.table(visit, at.get(0), at.get(1))),
          get("functions", (visit, _) -> CatalogPages.list(visit, Kind.SQL_FUNCTION)),
          get("functions/*", (visit, at) -> CatalogPages.function(visit, at.get(0))),
          get("functions-dag/*", (visit, at) -> Graph.of(visit.catalog().function(at.get(0)))),
          get("function-inputs/*", (visit, at) -> CatalogPages.functionInputs(visit, at.get(0))),
          get("apis", (visit, _) -> CatalogPages.list(visit, Kind.API)),
          get("apis/*", (visit, at) -> CatalogPages.api(visit, at.get(0))),
          get(
              "apis/*/versions",
              (visit, at) -> grid(visit, "SHOW API VERSIONS " + Quotes.name(at.get(0)))),
          get("rollouts", (visit, _) -> grid(visit, "SHOW ROLLOUTS")),
          get("models", (visit, _) -> CatalogPages.list(visit, Kind.MODEL)),
          get("models/*", (visit, at) -> ModelPages.model(visit, at.get(0))),
          get("models/*/checkpoints", (visit, at) -> ModelPages.checkpoints(visit, at.get(0))),
          get(
              "models/*/checkpoints/**",
              (visit, at) -> ModelPages.checkpoint(visit, at.get(0), at.get(1))),
          get("models/*/curves/**", (visit, at) -> ModelPages.curves(visit, at.get(0), at.get(1))),
          get("services", (visit, _) -> CatalogPages.list(visit, Kind.SERVICE)),
          get("services/*", (visit, at) -> ModelPages.service(visit, at.get(0))),
          get("bundles", (visit, _) -> grid(visit, "SHOW BUNDLES")),
          get("bundles/*", (visit, at) -> grid(visit, "DESCRIBE BUNDLE " + Quotes.name(at.get(0)))),
          post("upload/*", (visit, at) -> Upload.install(visit, at.get(0))),
          post("sql", (visit, _) -> Statements.script(visit)),
          post("why/*", (visit, at) -> Statements.why(visit, at.get(0))));

  private DataRoutes() {}

  /** The answer is given the parts of the path that the pattern leaves open, decoded. */
  private record Route(boolean isPost, Pattern path, BiFunction<Visit, List<String>, ?> answer) {}

  static Site.Response serve(Visit visit) {
    String path = visit.request().path().substring(Site.DATA.length());
    for (Route route : ROUTES) {
      Matcher parts = route.path().matcher(path);
      if (parts.matches()) {
        return serve(
            visit,
            route,
            IntStream.rangeClosed(1, parts.groupCount())
                .mapToObj(group -> Visit.decode(parts.group(group)))
                .toList());
      }
    }
    return Answers.message(404, "unknown path " + visit.request().path());
  }

  private static Site.Response serve(Visit visit, Route route, List<String> parts) {
    List<String> methods = route.isPost() ? List.of("POST") : List.of("GET", "HEAD");
    if (!methods.contains(visit.request().method())) {
      return Answers.wrongMethod(visit.request(), String.join(", ", methods));
    }
    if (route.isPost() && !visit.takesSql()) {
      throw new SqlRecException(
          ErrorCode.FORBIDDEN,
          "running statements over HTTP is switched off (ENABLE_REST_SQL_API)");
    }
    return Answers.ok(
        new JsonLimits(visit.request().settings())
            .answer(0, Answers.writing(route.answer().apply(visit, parts))));
  }

  private static Object me(Visit visit) {
    Caller caller = visit.caller();
    return object("name", caller.name())
        .and("role", caller.role().toString())
        .and("takesSql", visit.takesSql())
        .and("largestUpload", visit.request().settings().get(Settings.REST_MAX_BODY_BYTES))
        .and("version", visit.request().settings().get(Settings.VERSION));
  }

  private static Object grid(Visit visit, String statement) {
    return Grid.of(visit.run(statement), Integer.MAX_VALUE);
  }

  private static Route get(String path, BiFunction<Visit, List<String>, ?> answer) {
    return new Route(false, pattern(path), answer);
  }

  private static Route post(String path, BiFunction<Visit, List<String>, ?> answer) {
    return new Route(true, pattern(path), answer);
  }

  /** One star is a name, and two are a name that may hold slashes. */
  private static Pattern pattern(String path) {
    return Pattern.compile(path.replace("**", "(.+)").replace("*", "([^/]+)"));
  }
}
