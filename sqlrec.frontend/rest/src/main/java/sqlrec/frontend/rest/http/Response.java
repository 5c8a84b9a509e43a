package sqlrec.frontend.rest.http;

import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Map;
import java.util.TreeMap;
import sqlrec.codec.json.Json;

/**
 * A whole response.
 *
 * @param headers those beyond the content's type and length
 */
public record Response(
    HttpResponseStatus status,
    CharSequence contentType,
    byte[] body,
    Map<? extends CharSequence, String> headers) {
  public static Response json(byte[] body) {
    return new Response(HttpResponseStatus.OK, HttpHeaderValues.APPLICATION_JSON, body, Map.of());
  }

  public static Response message(HttpResponseStatus status, String text) {
    return new Response(status, HttpHeaderValues.APPLICATION_JSON, messageBody(text), Map.of());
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

  public Response with(CharSequence header, String value) {
    if (headers.isEmpty()) {
      return new Response(status, contentType, body, Map.of(header, value));
    }
    Map<CharSequence, String> more = new TreeMap<>(CharSequence::compare);
    more.putAll(headers);
    more.put(header, value);
    return new Response(status, contentType, body, more);
  }
}
