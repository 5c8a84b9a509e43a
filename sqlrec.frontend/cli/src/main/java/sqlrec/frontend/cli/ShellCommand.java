package sqlrec.frontend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.codec.console.ShellLine;

@Command(
    name = "shell",
    description = "Open the Felix Gogo shell of the server on SQLREC_DATA_DIR.")
final class ShellCommand implements Callable<Integer> {
  private final Installation installation;

  @Parameters(
      paramLabel = "COMMAND",
      description = "One command, such as `lb`. With none, commands come from standard input.")
  private List<String> words = new ArrayList<>();

  ShellCommand(Installation installation) {
    this.installation = installation;
  }

  @Override
  public Integer call() throws IOException {
    try (ShellLine line = connect(ShellLine.socketFile(installation.settings()))) {
      return (words.isEmpty() ? converse(line) : run(line, oneCommand())) ? 0 : 1;
    } catch (EOFException e) {
      throw new SqlRecException(ErrorCode.CANCELLED, "the server has closed the shell", e);
    }
  }

  /** A single word is Gogo's to read; of several, each stays the one argument that it was. */
  private String oneCommand() {
    return words.size() == 1
        ? words.getFirst()
        : words.stream().map(word -> word.replaceAll("[^\\w./:-]", "\\\\$0")).collect(joining(" "));
  }

  private boolean converse(ShellLine line) throws IOException {
    Terminal terminal = installation.terminal();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    boolean allWorked = true;
    while (true) {
      if (terminal.isInteractive()) {
        terminal.out().print("g! ");
        terminal.out().flush();
      }
      String command = input.readLine();
      if (command == null || command.strip().matches("exit|quit")) {
        return allWorked || terminal.isInteractive();
      }
      allWorked &= run(line, command);
    }
  }

  private boolean run(ShellLine line, String command) throws IOException {
    ShellLine.Reply reply = line.ask(command);
    reply.output().lines().forEach(installation.terminal().out()::println);
    reply.error().lines().forEach(installation.terminal().err()::println);
    return reply.error().isEmpty();
  }

  private static ShellLine connect(Path socket) {
    try {
      return new ShellLine(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
    } catch (IOException e) {
      throw new SqlRecException(
          ErrorCode.NOT_FOUND,
          "no server answers on "
              + socket
              + " ("
              + e.getMessage()
              + "); run this as the server's user, with its SQLREC_DATA_DIR",
          e);
    }
  }
}
