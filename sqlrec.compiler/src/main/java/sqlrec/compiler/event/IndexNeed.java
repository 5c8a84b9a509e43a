package sqlrec.compiler.event;

import java.util.List;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.Program;
import sqlrec.compiler.query.TableAccess;
import sqlrec.compiler.request.DeployedQuery;
import sqlrec.parser.event.IndexOrder;
import sqlrec.parser.event.Ttl;

/** An index that a deployment reads, and the rows that it must keep for that. */
public record IndexNeed(TableAccess table, Arrangement arrangement, Reach reach) {
  public IndexOrder order() {
    return arrangement.order();
  }

  public Ttl ttl() {
    return reach.ttl();
  }

  /** None for a program that is no deployment's. */
  public static List<IndexNeed> of(Program program) {
    return program.steps().getFirst().action()
            instanceof Action.Return(Action.Select(DeployedQuery query))
        ? query.needs()
        : List.of();
  }
}
