package sqlrec.frontend.cli;

import java.net.URI;
import java.util.List;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.FrontEnd;

@Command(name = "server", description = "Serve in the foreground until stopped.")
final class ServerCommand implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(ServerCommand.class);

  private final Installation installation;

  ServerCommand(Installation installation) {
    this.installation = installation;
  }

  @Override
  public Integer call() {
    Settings settings = installation.settings();
    List<FrontEnd> enabled =
        installation.frontEnds().stream().filter(frontEnd -> frontEnd.isEnabled(settings)).toList();
    if (enabled.isEmpty()) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING, "no front end is enabled; set ENABLE_REST_SERVER=true");
    }
    try (Lifetime lifetime = new Lifetime()) {
      Engine engine = lifetime.own(installation.starter().start(settings));
      for (FrontEnd frontEnd : enabled) {
        URI address = lifetime.own(frontEnd.start(engine, settings)).address();
        LOG.info("Listening on {}", address);
      }
      lifetime.awaitStop();
    }
    return 0;
  }
}
