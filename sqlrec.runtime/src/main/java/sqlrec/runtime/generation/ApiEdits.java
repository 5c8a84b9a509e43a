package sqlrec.runtime.generation;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.ApiState;
import sqlrec.api.catalog.ApiVersion;
import sqlrec.api.catalog.Rollout;
import sqlrec.parser.statement.ApiChange;
import sqlrec.parser.statement.Name;
import sqlrec.runtime.definition.DdlText;
import sqlrec.runtime.definition.Entry;

/**
 * Works out what {@code ALTER API} makes of an API of the live generation.
 *
 * @param history its versions, oldest first
 */
public record ApiEdits(
    Generation live, Entry.Api api, String author, Supplier<List<ApiVersion>> history) {
  private static final int PERCENT_DECIMALS = 2;

  Entry.Api after(ApiChange change) {
    return switch (change) {
      case ApiChange.Start start -> api.with(api.state().with(rollout(start)));
      case ApiChange.Abort _ -> {
        var _ = rolloutTo("abort");
        yield api.with(api.state().with(null));
      }
      case ApiChange.Promote(Name expected) -> promote(rolloutTo("promote"), expected);
      case ApiChange.Rollback(Integer number) -> rollBack(target(number));
    };
  }

  public static Rollout rollout(ApiChange.Start start) {
    BigDecimal share = start.percent().movePointRight(PERCENT_DECIMALS).stripTrailingZeros();
    if (share.scale() > 0 || share.compareTo(BigDecimal.valueOf(Rollout.WHOLE)) > 0) {
      throw new SqlRecException(
          ErrorCode.INVALID, "PERCENT takes a number from 0 to 100, with at most two decimals");
    }
    String function = start.function().key();
    return switch (start) {
      case ApiChange.Canary canary ->
          new Rollout(Rollout.Kind.CANARY, function, share.intValue(), canary.by().text());
      case ApiChange.Shadow(_, _, var on) ->
          new Rollout(Rollout.Kind.SHADOW, function, share.intValue(), on == null ? "" : on.text());
    };
  }

  /** The statement that begins a rollout. */
  public static String statement(String api, Rollout rollout) {
    return "ALTER API %s %s %s PERCENT %s%s"
        .formatted(
            DdlText.quoted(api),
            rollout.kind().name(),
            DdlText.quoted(rollout.function()),
            rollout.percent().toPlainString(),
            rollout.column().isEmpty()
                ? ""
                : (rollout.kind() == Rollout.Kind.CANARY ? " BY " : " ON ")
                    + DdlText.quoted(rollout.column()));
  }

  private Rollout rolloutTo(String verb) {
    Rollout rollout = api.state().rollout();
    if (rollout == null) {
      throw refusal("has no rollout to " + verb);
    }
    return rollout;
  }

  private Entry.Api promote(Rollout rollout, @Nullable Name expected) {
    if (expected != null && !expected.key().equals(rollout.function())) {
      throw refusal(
          "has the %s `%s`, not `%s`, so nothing is promoted"
              .formatted(rollout.kind(), rollout.function(), expected.key()));
    }
    SqlRecException problem = live.apis().brokenRollouts().get(api.name());
    if (problem != null) {
      throw problem.within("cannot promote");
    }
    String function = rollout.function();
    return moveTo(
        function,
        new Logic(live).of(function),
        present().number() + 1,
        "promoted " + rollout.kind() + " `" + function + "`",
        false);
  }

  /** Without a number it goes on back from where an earlier rollback went, and never returns. */
  private ApiVersion target(@Nullable Integer asked) {
    int number = asked != null ? asked : present().origin() - 1;
    if (asked == null && number == 0) {
      throw refusal("has the logic of its first version, so there is none to go back to");
    }
    if (number == present().number()) {
      throw refusal("is in version " + number + " already");
    }
    List<ApiVersion> kept = history.get();
    return kept.stream()
        .filter(version -> version.number() == number)
        .findFirst()
        .orElseThrow(
            () ->
                new SqlRecException(
                    ErrorCode.NOT_FOUND,
                    "%s has no version %d; it has %d to %d"
                        .formatted(
                            Entry.describe(api.key()),
                            number,
                            kept.getFirst().number(),
                            kept.getLast().number())));
  }

  private Entry.Api rollBack(ApiVersion target) {
    if (!target.functions().containsKey(target.function())) {
      throw refusal(
          "had no function `%s` in version %d".formatted(target.function(), target.number()));
    }
    return moveTo(
        target.function(),
        target.functions(),
        target.origin(),
        "rolled back to version " + target.number(),
        !new Logic(live).changedSince(target).isEmpty());
  }

  private Entry.Api moveTo(
      String function,
      Map<String, List<String>> functions,
      int origin,
      String change,
      boolean isPinned) {
    ApiVersion version =
        new ApiVersion(
            present().number() + 1,
            origin,
            function,
            functions,
            author,
            System.currentTimeMillis(),
            change);
    return new Entry.Api(
        api.name(), function, new ApiState(version, isPinned, null), api.sources());
  }

  private ApiVersion present() {
    return live.apis().version(api.name());
  }

  private SqlRecException refusal(String reason) {
    return new SqlRecException(ErrorCode.INVALID, Entry.describe(api.key()) + " " + reason);
  }
}
