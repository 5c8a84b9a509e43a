package sqlrec.itest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import sqlrec.itest.Shell.Outcome;

/**
 * Follows a page of the manual in one bash, from top to bottom. What a block is for stands in its
 * opening fence:
 *
 * <pre>
 * sh               commands, which must succeed
 * sql              statements for the running server, all in one session where the first stands
 * sql needs=server the same, where an engine outside the packed product would not do
 * ANY file=PATH    a file that the reader saves
 * ANY output       what the last commands print, but for times and the value of log_id
 * ANY needs=OTHER  left out
 * </pre>
 */
final class Walkthrough {
  private static final Pattern FENCE = Pattern.compile("(?ms)^```(\\w+) *([^\\n]*)\\n(.*?)^```$");
  private static final String BREAK = "--- next block ---";
  private static final String OPENING =
      """
      set -eo pipefail
      exec </dev/null 2>&1
      trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT
      curl() { command curl --fail --noproxy '*' "$@"; }
      """;

  private record Block(String language, String mark, String text) {
    boolean isForTheServer() {
      return language.equals("sql") && (mark.isEmpty() || mark.equals("needs=server"));
    }
  }

  private final String page;
  private final List<Block> blocks;

  Walkthrough(String page) throws IOException {
    this.page = page;
    blocks =
        FENCE
            .matcher(Files.readString(Installation.HOME.resolve(page)))
            .results()
            .map(fence -> new Block(fence.group(1), fence.group(2), fence.group(3)))
            .toList();
  }

  /** The text of the blocks that have this mark. */
  String marked(String mark) {
    return textOf(blocks.stream().filter(block -> block.mark().equals(mark)).toList());
  }

  /** The ports take the place of the default ones. The shell's folder must have {@code bin}. */
  void follow(Shell shell, int restPort, int thriftPort) throws IOException, InterruptedException {
    List<Block> sql = blocks.stream().filter(Block::isForTheServer).toList();
    List<String> commands = new ArrayList<>();
    Map<Integer, String> shown = new TreeMap<>();
    for (Block block : blocks) {
      if (block.mark().equals("output")) {
        shown.put(commands.size() - 1, block.text());
      } else if (block.mark().startsWith("file=")) {
        commands.add(feed("cat >" + block.mark().substring("file=".length()), block.text()));
      } else if (block.language().equals("sh") && block.mark().isEmpty()) {
        commands.add(block.text());
      } else if (!sql.isEmpty() && block.equals(sql.getFirst())) {
        commands.add(feed("bin/sqlrec sql --url hive2://127.0.0.1:30000", textOf(sql)));
      }
    }
    assertThat(commands).as("the commands of " + page).isNotEmpty();
    String script =
        (OPENING + String.join("echo '" + BREAK + "'\n", commands))
            .replace("127.0.0.1:30001", "127.0.0.1:" + restPort)
            .replace("127.0.0.1:30000", "127.0.0.1:" + thriftPort);

    Outcome outcome =
        shell
            .with("REST_SERVER_PORT", String.valueOf(restPort))
            .with("THRIFT_SERVER_PORT", String.valueOf(thriftPort))
            .run(Path.of("bash"), "-c", script);

    String[] printed = outcome.out().split(BREAK + "\n", -1);
    assertThat(outcome.exitCode())
        .as("%s:%n%s%s", page, commands.get(printed.length - 1), printed[printed.length - 1])
        .isZero();
    assertThat(outcome.out()).as(page).doesNotContain("process sql error");
    shown.forEach(
        (index, text) ->
            assertThat(comparable(printed[index]))
                .as("%s:%n%s", page, commands.get(index))
                .isEqualTo(comparable(text)));
  }

  private static String textOf(List<Block> blocks) {
    return blocks.stream().map(Block::text).collect(joining());
  }

  private static String feed(String command, String text) {
    return command + " <<'END_OF_BLOCK'\n" + text + "END_OF_BLOCK\n";
  }

  private static String comparable(String output) {
    return output
        .replaceAll("(?m)^Time: .*\\n", "")
        .strip()
        .replaceAll("\"log_id\":\"[^\"]*\"", "\"log_id\":\"\"");
  }
}
