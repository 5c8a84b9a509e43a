package sqlrec.runtime.rollout;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import sqlrec.api.Settings;
import sqlrec.api.Spelling;
import sqlrec.api.catalog.ApiVersion;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.Rollout;
import sqlrec.api.engine.Caller;
import sqlrec.parser.statement.ApiChange;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.access.Audit;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.generation.Generations;

/** Carries out one {@code ALTER API}, and says what has come of it. */
public record Alteration(Generations generations, Statement.AlterApi statement) {
  public String run(Caller caller) {
    AtomicReference<String> outcome = new AtomicReference<>("");
    generations.inTurn(
        () -> {
          Rollout before = rollout();
          generations.alterApi(caller, name(), statement.change());
          outcome.set(describe(before));
        });
    String text = requireNonNull(outcome.get());
    Audit.record(caller.name(), "altered " + text);
    return generations.live().workers().settings().get(Settings.SCHEMA_DIR).isEmpty()
        ? text
        : text + "; with SQL_SCHEMA_DIR this holds only on this server, until it restarts";
  }

  private String describe(@Nullable Rollout before) {
    Rollout after = rollout();
    String api = "API `" + name() + "`";
    boolean isEnded =
        before != null
            && (after == null
                || after.kind() != before.kind()
                || !after.function().equals(before.function()));
    String ended = isEnded ? "; its " + inWords(requireNonNull(before)) + " has ended" : "";
    ApiVersion version = generations.live().apis().version(name());
    String moved = api + " is in version " + version.number();
    return switch (statement.change()) {
      case ApiChange.Start _ -> api + " has the " + describeStart(requireNonNull(after)) + ended;
      case ApiChange.Abort _ -> moved + ended;
      case ApiChange.Promote _ -> moved + ": " + version.change();
      case ApiChange.Rollback _ -> moved + ": " + version.change() + ended;
    };
  }

  private String describeStart(Rollout rollout) {
    Generation live = generations.live();
    Trial trial = requireNonNull(requireNonNull(live.apis().find(name())).trial());
    String text = inWords(rollout) + " on " + rollout.percent().toPlainString() + "% of ";
    Split split = trial.split;
    if (split == null) {
      return text + "requests";
    }
    if (!split.isByParameter()) {
      return text + "callers, by the input column `" + split.name() + "`";
    }
    List<String> columns =
        trial.program().inputs().stream().flatMap(in -> in.schema().names().stream()).toList();
    return text
        + "callers, by the parameter `"
        + split.name()
        + "`, since no input has such a column"
        + Spelling.hint(split.name(), columns);
  }

  private static String inWords(Rollout rollout) {
    return rollout.kind() + " `" + rollout.function() + "`";
  }

  private String name() {
    return statement.api().key();
  }

  private @Nullable Rollout rollout() {
    Definition.Key key = Entry.key(Definition.Kind.API, name());
    return ((Entry.Api) generations.live().definitions().require(key)).state().rollout();
  }
}
