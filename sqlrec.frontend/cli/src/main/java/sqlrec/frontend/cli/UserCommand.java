package sqlrec.frontend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Role;
import sqlrec.codec.users.Secret;
import sqlrec.codec.users.User;
import sqlrec.codec.users.UserFile;

@Command(name = "user", description = "Manage who may log in. A running server follows within 2 s.")
final class UserCommand {
  private static final String ROLES = "caller, developer or admin.";
  private static final String APIS = "An API that a caller may run, or * for all. May be repeated.";
  private static final int SHORTEST_PASSWORD = 8;

  private final Installation installation;

  UserCommand(Installation installation) {
    this.installation = installation;
  }

  @Command(name = "add", description = "Add a user, and print its token.")
  void add(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--role", paramLabel = "ROLE", required = true, description = ROLES)
          Role role,
      @Option(names = "--api", paramLabel = "API", description = APIS) @Nullable List<String> apis,
      @Option(names = "--password", description = "Ask for a password, and make no token.")
          boolean withPassword)
      throws IOException {
    if (!name.matches("[\\w.@-]{1,64}")) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE, "a user's name has 1 to 64 letters, digits and _ . @ -");
    }
    Caller caller = caller(name, role, apis);
    String token = Secret.newToken();
    User user =
        withPassword
            ? new User(caller, askPassword(), null)
            : new User(caller, null, Secret.quick(token));
    change(
        "added the user " + name + " as " + role,
        users -> {
          if (users.putIfAbsent(name, user) != null) {
            throw new SqlRecException(
                ErrorCode.ALREADY_EXISTS, "the user " + name + " exists already");
          }
        });
    if (!withPassword) {
      installation.terminal().out().println(token);
    }
  }

  @Command(name = "grant", description = "Replace a user's role and APIs.")
  void grant(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--role", paramLabel = "ROLE", required = true, description = ROLES)
          Role role,
      @Option(names = "--api", paramLabel = "API", description = APIS) @Nullable List<String> apis)
      throws IOException {
    Caller caller = caller(name, role, apis);
    update(
        "made " + name + " " + role + " " + caller.apis(),
        name,
        user -> new User(caller, user.password(), user.token()));
  }

  @Command(name = "token", description = "Print a new token, and revoke the old one.")
  void token(@Parameters(paramLabel = "NAME") String name) throws IOException {
    String token = Secret.newToken();
    update(
        "gave " + name + " a new token",
        name,
        user -> new User(user.caller(), user.password(), Secret.quick(token)));
    installation.terminal().out().println(token);
  }

  @Command(name = "password", description = "Ask for a new password, and revoke the old one.")
  void password(@Parameters(paramLabel = "NAME") String name) throws IOException {
    Secret password = askPassword();
    update(
        "gave " + name + " a new password",
        name,
        user -> new User(user.caller(), password, user.token()));
  }

  @Command(name = "remove", description = "Remove a user.")
  void remove(@Parameters(paramLabel = "NAME") String name) throws IOException {
    change(
        "removed the user " + name, users -> users.remove(existing(name, users).caller().name()));
  }

  @Command(name = "list", description = "List the users with their roles and APIs.")
  void list() {
    for (User user : UserFile.of(installation.settings()).read().values()) {
      Caller caller = user.caller();
      installation
          .terminal()
          .out()
          .println(
              caller.name()
                  + "\t"
                  + caller.role()
                  + "\t"
                  + String.join(",", new TreeSet<>(caller.apis())));
    }
  }

  private void update(String what, String name, UnaryOperator<User> edit) throws IOException {
    change(what, users -> users.put(name, edit.apply(existing(name, users))));
  }

  private void change(String what, Consumer<SortedMap<String, User>> edit) throws IOException {
    UserFile.of(installation.settings()).change(edit);
    LoggerFactory.getLogger("sqlrec.audit").info("{} {}", Caller.LOCAL.name(), what);
  }

  private static User existing(String name, Map<String, User> users) {
    User user = users.get(name);
    if (user == null) {
      throw new SqlRecException(
          ErrorCode.NOT_FOUND, "no user " + name + Spelling.hint(name, users.keySet()));
    }
    return user;
  }

  private static Caller caller(String name, Role role, @Nullable List<String> apis) {
    if ((role == Role.CALLER) == (apis == null)) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE, "--api goes with the role `caller`, which needs at least one");
    }
    return new Caller(
        name,
        role,
        apis == null
            ? Set.of()
            : apis.stream()
                .map(api -> api.strip().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet()));
  }

  /** Never an argument, which other users of the machine could see. */
  @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again with no terminal.
  private static Secret askPassword() throws IOException {
    Console console = System.console();
    String password =
        console != null
            ? new String(requireNonNullElse(console.readPassword("Password: "), new char[0]))
            : new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
    if (password == null || password.length() < SHORTEST_PASSWORD) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE, "a password has at least " + SHORTEST_PASSWORD + " characters");
    }
    return Secret.ofPassword(password);
  }
}
