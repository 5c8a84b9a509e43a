package sqlrec.connector.jdbc.lane;

import java.util.HashMap;
import java.util.Map;

/** What all of a connector's lanes share. Many pools may lead to one server, so it counts them. */
public final class LaneSupply {
  final SharedVertx vertx = new SharedVertx();

  private final Map<String, Integer> lanesByServer = new HashMap<>();

  /** Counts one more, unless the server has that many already. */
  synchronized boolean take(String server, int most) {
    if (lanesByServer.getOrDefault(server, 0) >= most) {
      return false;
    }
    lanesByServer.merge(server, 1, Integer::sum);
    return true;
  }

  synchronized void giveBack(String server) {
    lanesByServer.computeIfPresent(server, (_, count) -> count == 1 ? null : count - 1);
  }
}
