package sqlrec.lib.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.handler.logging.LoggingHandler;
import java.net.InetAddress;
import org.junit.jupiter.api.Test;

class EventLoopsTest {
  @Test
  void aClientReachesAServerOnTheSharedGroupUntilItCloses() throws Exception {
    Channel client;
    try (EventLoops loops = new EventLoops()) {
      Channel server =
          new ServerBootstrap()
              .group(loops.group())
              .channel(loops.serverChannel())
              .childHandler(new LoggingHandler())
              .bind(InetAddress.getLoopbackAddress(), 0)
              .sync()
              .channel();
      client =
          new Bootstrap()
              .group(loops.group())
              .channel(loops.clientChannel())
              .handler(new LoggingHandler())
              .connect(server.localAddress())
              .sync()
              .channel();
      assertThat(client.isActive()).isTrue();
    }
    assertThat(client.isOpen()).isFalse();
  }

  @Test
  void theThreadsDoNotKeepTheProcessAlive() throws Exception {
    try (EventLoops loops = new EventLoops()) {
      assertThat(loops.group().submit(() -> Thread.currentThread().isDaemon()).get()).isTrue();
    }
  }
}
