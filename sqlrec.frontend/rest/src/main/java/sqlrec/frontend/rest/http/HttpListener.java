package sqlrec.frontend.rest.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import sqlrec.api.engine.FrontEnd;
import sqlrec.api.meter.Meters;
import sqlrec.lib.netty.EventLoops;

/** A listening socket and its connections, on the shared event loops. */
public final class HttpListener implements FrontEnd.Listener {
  private static final int DRAIN_SECONDS = 5;

  private final ChannelGroup connections;
  private final Channel socket;

  /**
   * Starts to listen.
   *
   * @param routes called on an event loop; it must see that each exchange gets its response
   * @throws IOException if the address cannot be bound
   */
  public HttpListener(
      EventLoops loops,
      InetSocketAddress address,
      int maxBodyBytes,
      Meters meters,
      Consumer<Exchange> routes)
      throws IOException {
    RequestMeters requestMeters = new RequestMeters(meters);
    connections = new DefaultChannelGroup(loops.group().next(), /* stayClosed= */ true);
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loops.group())
            .channel(loops.serverChannel())
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    channel
                        .pipeline()
                        .addLast(
                            new HttpRequestDecoder(),
                            new HttpResponseEncoder(),
                            new Connection(channel, routes, requestMeters, maxBodyBytes));
                    connections.add(channel);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      // The native transport puts its system call in front of the reason.
      throw new IOException(
          String.valueOf(bound.cause().getMessage()).replaceFirst("^bind.*: ", ""), bound.cause());
    }
    socket = bound.channel();
  }

  @Override
  public URI address() {
    return URI.create(
        "http://" + NetUtil.toSocketAddressString((InetSocketAddress) socket.localAddress()));
  }

  @Override
  public void close() {
    socket.close().awaitUninterruptibly(DRAIN_SECONDS, TimeUnit.SECONDS);
    for (Channel channel : connections) {
      Connection connection = channel.pipeline().get(Connection.class);
      if (connection != null) {
        channel.eventLoop().execute(connection::drain);
      }
    }
    connections.newCloseFuture().awaitUninterruptibly(DRAIN_SECONDS, TimeUnit.SECONDS);
    connections.close().awaitUninterruptibly(DRAIN_SECONDS, TimeUnit.SECONDS);
  }
}
