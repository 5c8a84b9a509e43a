package sqlrec.frontend.shell;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.felix.service.command.CommandProcessor;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.FrontEnd;
import sqlrec.codec.console.ShellLine;

/** Serves the shell to {@code sqlrec shell}. */
@Component
public final class ShellFrontEnd implements FrontEnd {
  private final CommandProcessor gogo;

  @Activate
  public ShellFrontEnd(@Reference CommandProcessor gogo) {
    this.gogo = gogo;
  }

  @Override
  public boolean isEnabled(Settings settings) {
    return settings.get(Settings.ENABLE_SHELL);
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public Listener start(Engine engine, Settings settings) {
    Path socket = ShellLine.socketFile(settings);
    try {
      return new ShellListener(socket, () -> new Conversation(gogo, engine));
    } catch (IOException e) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING, "the shell cannot listen on " + socket + ": " + e.getMessage(), e);
    }
  }
}
