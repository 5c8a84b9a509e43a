package sqlrec.launcher;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.ToIntFunction;
import org.slf4j.LoggerFactory;

/** A command line for tests: it prints its arguments, waits for its input to end and exits 7. */
public final class EchoCommand implements ToIntFunction<List<String>> {
  public EchoCommand() {
    String failure = System.getenv("ECHO_FAILURE");
    if (failure != null) {
      throw new IllegalStateException(failure);
    }
  }

  @Override
  public int applyAsInt(List<String> arguments) {
    LoggerFactory.getLogger("echo").info("echo is running");
    System.out.println(arguments);
    try {
      System.in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return 7;
  }
}
