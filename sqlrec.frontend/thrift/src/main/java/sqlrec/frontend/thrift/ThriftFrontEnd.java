package sqlrec.frontend.thrift;

import java.io.IOException;
import java.net.InetSocketAddress;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.Setting;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.FrontEnd;
import sqlrec.lib.netty.EventLoops;

/** Serves HiveServer2's {@code TCLIService}. Thrift's classes load with the first connection. */
@Component
public final class ThriftFrontEnd implements FrontEnd {
  private static final Logger LOG = LoggerFactory.getLogger(ThriftFrontEnd.class);

  private final EventLoops loops;

  @Activate
  public ThriftFrontEnd(@Reference EventLoops loops) {
    this.loops = loops;
  }

  @Override
  public boolean isEnabled(Settings settings) {
    return settings.get(Settings.ENABLE_THRIFT_SERVER);
  }

  @Override
  public boolean canOverlap() {
    return true;
  }

  /** Whoever moves only the REST port is starting a second server, and any Thrift port will do. */
  @Override
  public Listener start(Engine engine, Settings settings) {
    int port = settings.get(Settings.THRIFT_SERVER_PORT);
    if (isSet(Settings.THRIFT_SERVER_PORT, settings)
        || !isSet(Settings.REST_SERVER_PORT, settings)) {
      return listen(engine, settings, port);
    }
    if (settings.get(Settings.REST_SERVER_PORT) != 0) {
      try {
        return listen(engine, settings, port);
      } catch (SqlRecException taken) {
        LOG.warn("{}; taking a free port", taken.getMessage());
      }
    }
    return listen(engine, settings, 0);
  }

  private static boolean isSet(Setting<?> setting, Settings settings) {
    return !settings.environment().getOrDefault(setting.name(), "").isEmpty();
  }

  private Listener listen(Engine engine, Settings settings, int port) {
    String host = settings.get(Settings.BIND_ADDRESS);
    try {
      return new ThriftListener(loops.ports(), new InetSocketAddress(host, port), engine, settings);
    } catch (IOException e) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING,
          "cannot listen on %s:%d (BIND_ADDRESS, THRIFT_SERVER_PORT): %s"
              .formatted(host, port, e.getMessage()),
          e);
    }
  }
}
