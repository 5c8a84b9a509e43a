package sqlrec.sqltest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sqlrec.sqltest.Step.Expectation;

/**
 * Statements that run in one session. They are written like this:
 *
 * <pre>
 * -- case: NAME
 * STATEMENT;              it ends with ';' at the end of a line, and must succeed unless stated
 * -- rows: [{"a": 1}]     the statement above gives these rows in this order; [[1]] omits the names
 * -- bag: [{"a": 1}]      the same, in any order
 * -- text: REGEX          the lines of its first column hold a match, ignoring case
 * -- error: REGEX         it fails, and the message holds a match, ignoring case
 * </pre>
 *
 * Statements above a file's first case run at the start of each of its cases.
 */
record Case(String name, List<Step> steps) {
  private static final String HEADING = "-- case: ";
  private static final Pattern EXPECTATION = Pattern.compile("-- (rows|bag|text|error): (.*)");

  /** Lines with no heading are one case, named after the file. */
  static List<Case> read(String file, List<String> lines) {
    List<Case> cases = new ArrayList<>();
    List<Step> opening = new ArrayList<>();
    List<Step> steps = opening;
    List<String> pending = new ArrayList<>();
    for (int number = 1; number <= lines.size(); number++) {
      String line = lines.get(number - 1).stripTrailing();
      Matcher expectation = EXPECTATION.matcher(line);
      if (line.startsWith(HEADING)) {
        steps = new ArrayList<>(opening);
        cases.add(new Case(line.substring(HEADING.length()), steps));
      } else if (expectation.matches()) {
        Step step = steps.removeLast();
        assertThat(step.expectation()).as(step.place()).isEqualTo(Expectation.SUCCESS);
        Expectation kind = Expectation.valueOf(expectation.group(1).toUpperCase(Locale.ROOT));
        steps.add(new Step(step.place(), step.sql(), kind, expectation.group(2)));
      } else if (line.endsWith(";") && !line.startsWith("--")) {
        pending.add(line.substring(0, line.length() - 1));
        steps.add(
            new Step(file + ":" + number, String.join("\n", pending), Expectation.SUCCESS, ""));
        pending.clear();
      } else if (!line.isEmpty() && !line.startsWith("--")) {
        pending.add(line);
      }
    }
    assertThat(pending).as("a statement with no ';' at the end of " + file).isEmpty();
    return cases.isEmpty() ? List.of(new Case(file, opening)) : cases;
  }

  /** Runs every step, and reports all that went wrong. */
  void run(TestEngine engine) {
    List<String> failures = new ArrayList<>();
    try (Client client = engine.connect()) {
      steps.forEach(step -> step.check(client).ifPresent(failures::add));
    }
    assertThat(failures).withFailMessage(() -> String.join("\n", failures)).isEmpty();
  }
}
