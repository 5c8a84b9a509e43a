package sqlrec.runtime.generation;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import sqlrec.api.Settings;
import sqlrec.compiler.event.Arrangement;
import sqlrec.compiler.event.IndexNeed;
import sqlrec.parser.event.EventIndex;
import sqlrec.runtime.deployment.Deployments;
import sqlrec.runtime.event.EventTable;
import sqlrec.runtime.event.IndexMemory;
import sqlrec.runtime.event.Retention;
import sqlrec.runtime.table.TableHandle;

/** Tells each event table what the generation that goes live keeps and reads. */
final class EventDuties {
  private final IndexMemory memory;
  private List<EventTable> tables = List.of();

  EventDuties(Settings settings) {
    memory = new IndexMemory(settings);
  }

  void assign(Generation next) {
    Deployments deployments = new Deployments(next);
    List<IndexNeed> needs =
        Stream.concat(
                deployments.all().stream().map(deployments::needs),
                next.apis().pinnedPrograms().map(IndexNeed::of))
            .flatMap(List::stream)
            .toList();
    // What a broken deployment needs is unknown, so no row may go until it is mended or dropped.
    boolean mayExpire = deployments.all().stream().allMatch(deployments::works);
    List<EventTable> live = new ArrayList<>();
    for (TableHandle table : next.tables()) {
      EventTable events = table.events();
      if (events != null) {
        live.add(events);
        Retention retention =
            mayExpire ? Retention.of(EventIndex.of(table.definition())) : Retention.FOREVER;
        Set<Arrangement> served = new HashSet<>();
        for (IndexNeed need : needs) {
          if (need.table().equals(table)) {
            retention = retention.widenedTo(need.order(), need.ttl());
            served.add(need.arrangement());
          }
        }
        events.assume(new EventTable.Duties(retention, served, memory), next.workers().timer());
      }
    }
    tables.stream().filter(table -> !live.contains(table)).forEach(EventTable::retire);
    tables = live;
    memory.count(live);
  }
}
