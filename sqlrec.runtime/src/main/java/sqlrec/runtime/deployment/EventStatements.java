package sqlrec.runtime.deployment;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Collectors;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.Caller;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.generation.Generations;

/** Runs one session's statement on indexes or deployments. */
public record EventStatements(
    Generations generations, Caller caller, String database, Runnable checkCancelled) {
  private static final long CANCEL_CHECK_MILLIS = 100;

  public Table execute(Statement.OnEvents statement) {
    return switch (statement) {
      case Statement.CreateIndex create ->
          change("create index", live -> new IndexEdits(live, database).create(create));
      case Statement.DropIndex drop ->
          change("drop index", live -> new IndexEdits(live, database).drop(drop));
      case Statement.Deploy deploy -> deploy(deploy);
      case Statement.DropDeployment drop ->
          change("drop deployment", live -> new DeploymentEdits(live, database).drop(drop));
      case Statement.ExplainDeploy explain ->
          new DeploymentEdits(generations.live(), database).plan(explain.deploy()).explain();
      case Statement.ShowDeployments show -> new Deployments(generations.live()).show(show.name());
    };
  }

  private Table deploy(Statement.Deploy deploy) {
    Set<String> warnings = new LinkedHashSet<>();
    generations.change(
        caller, live -> new DeploymentEdits(live, database).deploy(deploy, caller, warnings::add));
    Deployments deployments = new Deployments(generations.live());
    CompletableFuture<?> filled =
        CompletableFuture.allOf(
            deployments.needs(deployments.require(deploy.name())).stream()
                .map(need -> requireNonNull(need.table().events()).timelines(need.arrangement()))
                .toArray(CompletableFuture[]::new));
    try {
      while (deploy.options().waits() && !isOver(filled)) {
        checkCancelled.run();
      }
    } catch (SqlRecException failure) {
      throw failure.noting(
          "; `"
              + deploy.name().key()
              + "` stays deployed, and answers once its indexes are filled");
    }
    return message(
        "deploy success"
            + warnings.stream().map(text -> "; " + text).collect(Collectors.joining()));
  }

  private static boolean isOver(CompletableFuture<?> work) {
    try {
      work.get(CANCEL_CHECK_MILLIS, TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException _) {
      return false;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException e) {
      throw SqlRecException.from(e);
    }
  }

  private Table change(String what, Function<Generation, Edit> editor) {
    generations.change(caller, editor);
    return message(what + " success");
  }

  private static Table message(String text) {
    return new TableBuilder(Schema.of(new Field("msg", DataType.VARCHAR)), 1).addRow(text).build();
  }
}
