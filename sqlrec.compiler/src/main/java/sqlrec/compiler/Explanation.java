package sqlrec.compiler;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.CallSite;
import sqlrec.compiler.program.Program;
import sqlrec.compiler.program.Step;
import sqlrec.compiler.query.Query;
import sqlrec.compiler.query.TableAccess;

/** A program in words: the text of {@code EXPLAIN}, and where it reads a table whole. */
public final class Explanation {
  private final List<String> lines = new ArrayList<>();
  private final Set<TableAccess> scanned = new LinkedHashSet<>();

  private final boolean isWorded;

  private Explanation(boolean isWorded) {
    this.isWorded = isWorded;
  }

  public static List<String> of(Program program) {
    Explanation explanation = new Explanation(true);
    for (Step step : program.steps()) {
      if (!program.name().isEmpty()) {
        explanation.lines.add(step.meters().name() + (step.degradable() ? " (degradable)" : ""));
      }
      explanation.add(step.action(), program.name().isEmpty() ? "" : "  ");
    }
    return explanation.lines;
  }

  public static Set<TableAccess> scannedBy(Step step) {
    Explanation explanation = new Explanation(false);
    explanation.add(step.action(), "");
    return explanation.scanned;
  }

  private void add(Action action, String indent) {
    switch (action) {
      case Action.Select select -> add(select.query(), indent);
      case Action.Read _ -> lines.add(indent + "Read cache table");
      case Action.Give give -> lines.add(indent + (give.rows() == null ? "Nothing" : "No rows"));
      case Action.Bind bind -> add(bind.value(), open("Cache as " + bind.name(), indent));
      case Action.Write write ->
          add(
              write.query(),
              open(
                  (write.replacing() == null ? "Write to " : "Overwrite ")
                      + write.table().definition().displayName(),
                  indent));
      case Action.Call(CallSite site) ->
          lines.add(
              indent
                  + "Call "
                  + (site.fixed() == null
                      ? "the function that a variable names"
                      : site.fixed().name())
                  + (site.partitioned() < 0 ? "" : ", in chunks of " + site.partitionSize())
                  + (site.replay() == null ? "" : ", as a dry run for each request")
                  + (site.isAsync() ? ", in the background" : ""));
      case Action.Branch branch -> {
        add(branch.condition(), open(branch.timed() ? "If done within" : "If", indent));
        add(branch.then(), open("Then", indent));
        add(branch.otherwise(), open("Else", indent));
      }
      case Action.Check check -> add(check.query(), open("Assert", indent));
      case Action.Assign assign -> lines.add(indent + "Set " + assign.name());
      case Action.Return exit -> add(exit.value(), open("Return", indent));
    }
  }

  private void add(Query query, String indent) {
    if (isWorded) {
      query.plan().forEach(line -> lines.add(indent + line));
    }
    scanned.addAll(query.scannedTables());
  }

  private String open(String title, String indent) {
    lines.add(indent + title);
    return indent + "  ";
  }
}
