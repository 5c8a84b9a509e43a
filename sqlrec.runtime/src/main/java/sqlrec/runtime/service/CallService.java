package sqlrec.runtime.service;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.Argument;
import sqlrec.api.function.Arguments;
import sqlrec.api.function.DryRunSafe;
import sqlrec.api.function.FunctionContext;
import sqlrec.api.function.TableCall;
import sqlrec.api.function.TableFunction;
import sqlrec.api.model.Features;
import sqlrec.api.table.Column;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.runtime.function.Faults;

/**
 * {@code call_service}. A call is compiled against a service's columns alone, and takes the scorer
 * from its request's generation. So a new checkpoint leaves compiled, warm programs as they are.
 *
 * @param shapes the services that work
 * @param broken why each of the others does not
 */
public record CallService(String name, Map<String, Shape> shapes, Map<String, String> broken)
    implements TableFunction, DryRunSafe {
  public static final String PLAIN = "call_service";
  public static final String WITH_QUERY = "call_service_with_qv";

  /** The columns that a service takes and gives. */
  public record Shape(Schema inputs, Schema outputs) {}

  /** One call site, fitted to one service. */
  private record Site(String service, Features.Layout layout, boolean hasQuery, Schema result) {
    Table run(FunctionContext context, Arguments arguments) {
      Table query = hasQuery ? arguments.table(1) : null;
      Table items = arguments.table(hasQuery ? 2 : 1);
      if (items.rowCount() == 0) {
        return Table.empty(result);
      }
      if (query != null && query.rowCount() != 1) {
        throw new SqlRecException(
            ErrorCode.BAD_VALUE, "the query table must have one row, and has " + query.rowCount());
      }
      ServiceContext statement = (ServiceContext) context;
      OpenService open = statement.service(service);
      if (!open.isQuickFor(items.rowCount())) {
        statement.beforeBlocking();
      }
      Table scores;
      try {
        scores = open.score(layout.of(query, items));
      } catch (RuntimeException | LinkageError failure) {
        context.checkCancelled();
        throw Faults.explain(failure).within("service `" + service + "`");
      }
      int own = items.schema().size();
      Column[] columns = new Column[result.size()];
      Arrays.setAll(columns, i -> i < own ? items.column(i) : scores.column(i - own));
      return new Table(result, columns, items.rowCount());
    }
  }

  /** A name as a call spells it, as the catalog has it. */
  public static String key(String service) {
    return service.strip().toLowerCase(Locale.ROOT);
  }

  @Override
  public TableCall bind(List<Argument> arguments) {
    List<Schema> tables =
        arguments.stream()
            .filter(Argument.CacheTable.class::isInstance)
            .map(table -> ((Argument.CacheTable) table).schema())
            .toList();
    if (arguments.size() != tables.size() + 1
        || arguments.getFirst() instanceof Argument.CacheTable
        || !(tables.size() == 2 || (tables.size() == 1 && name.equals(PLAIN)))) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "expected a service's name as a string, then "
              + (name.equals(PLAIN) ? "one cache table, or " : "")
              + "a cache table with the query and one with the items");
    }
    if (arguments.getFirst() instanceof Argument.Constant(String service)) {
      Site site = site(service, tables);
      return new TableCall(new TableCall.Columns(site.result()), site::run);
    }
    // Only names that exist get here, so it is bounded.
    Map<String, Site> sites = new ConcurrentHashMap<>();
    return new TableCall(
        new TableCall.Discovered(),
        (context, run) ->
            sites
                .computeIfAbsent(
                    key(requireNonNullElse(run.text(0), "")), service -> site(service, tables))
                .run(context, run));
  }

  /** A scorer that blocks moves the call off the network thread itself. */
  @Override
  public boolean isNonBlocking() {
    return true;
  }

  private Site site(@Nullable String spelled, List<Schema> tables) {
    String service = key(requireNonNullElse(spelled, ""));
    Shape shape = shapes.get(service);
    if (shape == null) {
      throw broken.containsKey(service)
          ? new SqlRecException(ErrorCode.INVALID, broken.get(service))
          : new SqlRecException(
              ErrorCode.NOT_FOUND,
              service.isEmpty()
                  ? "the service's name is empty or not set"
                  : "unknown service `" + service + "`" + Spelling.hint(service, shapes.keySet()));
    }
    Schema query = tables.size() == 2 ? tables.getFirst() : null;
    Schema result = tables.getLast();
    for (Field output : shape.outputs().fields()) {
      String free = output.name();
      for (int suffix = 0; result.indexOf(free) >= 0; suffix++) {
        free = output.name() + suffix;
      }
      result = result.with(new Field(free, output.type()));
    }
    return new Site(
        service,
        new Features.Layout(shape.inputs(), query, tables.getLast()),
        query != null,
        result);
  }
}
