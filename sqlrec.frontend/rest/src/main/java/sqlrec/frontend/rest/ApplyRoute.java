package sqlrec.frontend.rest;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Change;
import sqlrec.api.engine.Engine;
import sqlrec.codec.json.Json;
import sqlrec.frontend.rest.http.Exchange;
import sqlrec.frontend.rest.http.Response;

/** {@code POST /apply/v1}: scripts of definitions as one change. It blocks. */
final class ApplyRoute {
  private final List<SqlText> scripts = new ArrayList<>();
  private boolean dryRun;

  private ApplyRoute() {}

  static Response serve(Engine engine, Exchange exchange, Caller caller) {
    ApplyRoute request = new ApplyRoute();
    RequestBody.read(exchange, request::readMember);
    if (request.scripts.isEmpty()) {
      throw new BadRequestException("`scripts` is missing or empty");
    }
    try {
      List<Change> changes = engine.apply(caller, request.scripts, request.dryRun);
      return Response.json(Json.bytes(out -> request.write(out, changes)));
    } catch (SqlRecException e) {
      return switch (e.code()) {
        case FORBIDDEN, STORE, TIMEOUT, CANCELLED, EXECUTION -> Failures.response(e, "");
        default -> Response.message(HttpResponseStatus.BAD_REQUEST, e.getMessage());
      };
    }
  }

  private void readMember(String member, JsonParser parser) throws IOException {
    if (member.equals("dryRun")) {
      if (!parser.currentToken().isBoolean()) {
        throw Json.unexpected(parser, "true or false");
      }
      dryRun = parser.getBooleanValue();
    } else if (member.equals("scripts")) {
      RequestBody.require(parser, JsonToken.START_ARRAY, "an array of scripts");
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        scripts.add(readScript(parser));
      }
    }
  }

  private SqlText readScript(JsonParser parser) throws IOException {
    Map<String, String> members = new HashMap<>();
    RequestBody.readObject(
        parser,
        (name, value) -> {
          if (name.equals("name") || name.equals("sql")) {
            members.put(name, RequestBody.readString(value));
          }
        });
    String place = "script " + (scripts.size() + 1);
    String sql = members.get("sql");
    if (sql == null) {
      throw new BadRequestException(place + " has no `sql`");
    }
    return new SqlText(sql, members.getOrDefault("name", place), 1, 1);
  }

  private void write(JsonGenerator out, List<Change> changes) throws IOException {
    out.writeStartObject();
    out.writeArrayFieldStart("data");
    for (Change change : changes) {
      Definition.Key key = change.key();
      out.writeStartObject();
      out.writeStringField("action", change.replaced() ? "replace" : "create");
      out.writeStringField("kind", key.kind().name().replace('_', ' '));
      out.writeStringField(
          "name", key.database().isEmpty() ? key.name() : key.database() + "." + key.name());
      out.writeEndObject();
    }
    out.writeEndArray();
    out.writeBooleanField("dryRun", dryRun);
    out.writeEndObject();
  }
}
