package sqlrec.connector.redis.client;

import io.lettuce.core.RedisURI;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** A checked Redis URL. Its text and its errors never show the password. */
public final class ServerAddress {
  private static final Set<String> SCHEMES =
      Set.of("redis", "rediss", "redis-sentinel", "rediss-sentinel");

  private final String url;
  private final RedisURI uri;

  private ServerAddress(String url, RedisURI uri) {
    this.url = url;
    this.uri = uri;
  }

  public static ServerAddress parse(String url) {
    try {
      URI parsed = new URI(url.strip());
      String authority = parsed.getRawAuthority();
      // An @ after the authority means that part of a password would be taken for the host.
      if (authority == null
          || parsed.getScheme() == null
          || !SCHEMES.contains(parsed.getScheme())
          || url.substring(url.indexOf(authority) + authority.length()).contains("@")) {
        throw malformed();
      }
      RedisURI uri = RedisURI.create(parsed);
      if (uri.getSentinels().isEmpty()
          && parsed.getHost() == null
          && !uri.getHost().matches("[\\w.-]+(:\\d{1,5})?")) {
        throw malformed();
      }
      return new ServerAddress(url, uri);
    } catch (URISyntaxException | IllegalArgumentException | IllegalStateException e) {
      // The cause quotes the URL, so it is not kept.
      throw malformed();
    }
  }

  private static SqlRecException malformed() {
    return new SqlRecException(
        ErrorCode.BAD_SETTING,
        "option 'url' is not of the form redis://[[user:]password@]host[:port][/db]; percent-encode special characters in a password");
  }

  RedisURI uri() {
    return uri;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ServerAddress address && url.equals(address.url);
  }

  @Override
  public int hashCode() {
    return url.hashCode();
  }

  @Override
  public String toString() {
    return uri.getSentinels().isEmpty()
        ? "Redis at " + uri.getHost() + ":" + uri.getPort()
        : "Redis master " + uri.getSentinelMasterId();
  }
}
