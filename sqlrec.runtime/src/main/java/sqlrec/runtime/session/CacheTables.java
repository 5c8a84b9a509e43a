package sqlrec.runtime.session;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.table.Table;
import sqlrec.runtime.limits.SessionShare;

/** A session's cache tables, in the order of their slots. Its share of memory pays for them. */
final class CacheTables {
  private final SessionShare share;
  private final Map<String, CachedTable> tables = new LinkedHashMap<>();

  CacheTables(SessionShare share) {
    this.share = share;
  }

  void put(String name, Table rows, String statement) {
    String key = name.toLowerCase(Locale.ROOT);
    tables.put(key, new CachedTable(name, share.cache(key, rows), statement));
  }

  @Nullable CachedTable find(String name) {
    return tables.get(name.toLowerCase(Locale.ROOT));
  }

  /** In lower case. */
  Set<String> keys() {
    return tables.keySet();
  }

  List<ApiRequest.Input> shapes() {
    return tables.values().stream()
        .map(table -> new ApiRequest.Input(table.name(), table.rows().schema()))
        .toList();
  }

  List<Table> rows() {
    return tables.values().stream().map(CachedTable::rows).toList();
  }
}
