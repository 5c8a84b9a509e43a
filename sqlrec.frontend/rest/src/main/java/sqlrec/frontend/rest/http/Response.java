package sqlrec.frontend.rest.http;

import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponseStatus;
import org.jspecify.annotations.Nullable;
import sqlrec.codec.json.Json;

/**
 * A whole response.
 *
 * @param allow the methods that the path takes, with status 405
 */
public record Response(
    HttpResponseStatus status, CharSequence contentType, byte[] body, @Nullable String allow) {
  public static Response json(byte[] body) {
    return new Response(HttpResponseStatus.OK, HttpHeaderValues.APPLICATION_JSON, body, null);
  }

  public static Response message(HttpResponseStatus status, String text) {
    return new Response(status, HttpHeaderValues.APPLICATION_JSON, messageBody(text), null);
  }

  /** An object whose one member is {@code msg}. */
  public static byte[] messageBody(String text) {
    return Json.bytes(
        out -> {
          out.writeStartObject();
          out.writeStringField("msg", text);
          out.writeEndObject();
        });
  }

  public Response allowing(String methods) {
    return new Response(status, contentType, body, methods);
  }
}
