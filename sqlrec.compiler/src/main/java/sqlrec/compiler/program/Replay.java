package sqlrec.compiler.program;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.Argument;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Batches;
import sqlrec.compiler.operator.key.KeyIndex;
import sqlrec.parser.statement.Name;

/** The {@code REPLAY} of a call: how its tables are cut into requests, and what it gives. */
public final class Replay {
  /** The first columns of the result. The request's follow, and then the answer's. */
  private static final Schema OWN_COLUMNS =
      Schema.of(
          new Field("replay_request", DataType.INTEGER),
          new Field("replay_row", DataType.INTEGER),
          new Field("replay_degraded", DataType.BOOLEAN));

  private final Argument.CacheTable requests;
  private final boolean isByRow;

  /** The first is that of the requests. */
  private final List<Cut> cuts;

  /** An argument of which each request gets a part, and the columns that say which. */
  private record Cut(int argument, List<Integer> columns) {
    Column[] keyIn(CallArguments arguments) {
      return columns.stream().map(arguments.table(argument)::column).toArray(Column[]::new);
    }
  }

  private Replay(Argument.CacheTable requests, boolean isByRow, List<Cut> cuts) {
    this.requests = requests;
    this.isByRow = isByRow;
    this.cuts = cuts;
  }

  /** With no columns in {@code by}, each row of the first table is a request. */
  public static Replay of(List<Argument> arguments, List<Name> by) {
    int first =
        IntStream.range(0, arguments.size())
            .filter(i -> arguments.get(i) instanceof Argument.CacheTable)
            .findFirst()
            .orElseThrow(() -> invalid("REPLAY needs a cache table of requests as an argument"));
    Argument.CacheTable requests = (Argument.CacheTable) arguments.get(first);
    if (by.isEmpty()) {
      List<Integer> all = IntStream.range(0, requests.schema().size()).boxed().toList();
      return new Replay(requests, true, List.of(new Cut(first, all)));
    }
    List<Integer> key =
        by.stream()
            .map(name -> requests.schema().require(name.text(), requests.name()))
            .distinct()
            .toList();
    List<Field> fields = key.stream().map(requests.schema().fields()::get).toList();
    List<Cut> cuts = new ArrayList<>(List.of(new Cut(first, key)));
    for (int i = first + 1; i < arguments.size(); i++) {
      if (arguments.get(i) instanceof Argument.CacheTable other
          && fields.stream().allMatch(field -> other.schema().indexOf(field.name()) >= 0)) {
        cuts.add(new Cut(i, fields.stream().map(field -> match(field, other)).toList()));
      }
    }
    return new Replay(requests, false, List.copyOf(cuts));
  }

  private static int match(Field key, Argument.CacheTable table) {
    int column = table.schema().indexOf(key.name());
    DataType type = table.schema().type(column);
    if (!type.equals(key.type()) && !(type.kind().isInteger() && key.type().kind().isInteger())) {
      throw invalid(
          "REPLAY cannot match `%s` of `%s`, which is %s, with the requests' %s; cast one of them"
              .formatted(key.name(), table.name(), type, key.type()));
    }
    return column;
  }

  /** The columns of the result, for a function that answers with these. */
  Schema resultFor(Schema answer) {
    List<Field> fields = new ArrayList<>(OWN_COLUMNS.fields());
    for (int column : cuts.getFirst().columns()) {
      String name = requests.schema().name(column);
      boolean isTaken = answer.indexOf(name) >= 0 || OWN_COLUMNS.indexOf(name) >= 0;
      fields.add(new Field(isTaken ? "request_" + name : name, requests.schema().type(column)));
    }
    fields.addAll(answer.fields());
    Schema result = new Schema(fields);
    for (int i = 0; i < result.size(); i++) {
      if (result.indexOf(result.name(i)) != i) {
        throw invalid("REPLAY would give two columns `" + result.name(i) + "`; rename one");
      }
    }
    return result;
  }

  /** Takes time in proportion to the rows of the tables. */
  public Requests cut(CallArguments arguments) {
    return new Requests(arguments);
  }

  private static SqlRecException invalid(String reason) {
    return new SqlRecException(ErrorCode.INVALID, reason);
  }

  /** The requests of one run, numbered from 0 in the order of their first rows. */
  public final class Requests {
    private final CallArguments arguments;
    private final int count;
    private final List<Groups> groups = new ArrayList<>();

    private Requests(CallArguments arguments) {
      this.arguments = arguments;
      int rows = arguments.table(cuts.getFirst().argument()).rowCount();
      KeyIndex keys = new KeyIndex();
      int[] numbers = isByRow ? Batches.range(rows) : keys.add(keyColumns(), rows);
      count = isByRow ? rows : keys.size();
      groups.add(Groups.of(numbers, count));
      for (Cut other : cuts.subList(1, cuts.size())) {
        int size = arguments.table(other.argument()).rowCount();
        groups.add(Groups.of(keys.find(other.keyIn(arguments), size), count));
      }
    }

    public int count() {
      return count;
    }

    public CallArguments argumentsOf(int request) {
      CallArguments own = arguments;
      for (int i = 0; i < cuts.size(); i++) {
        int position = cuts.get(i).argument();
        int[] rows = groups.get(i).rowsOf(request);
        Table part = arguments.table(position).select(rows, rows.length);
        own = own.with(position, part.trimmed());
      }
      return own;
    }

    /** The columns of the requests' table that the result repeats. */
    public Column[] keyColumns() {
      return cuts.getFirst().keyIn(arguments);
    }

    public int firstRowOf(int request) {
      return groups.getFirst().firstRowOf(request);
    }

    /** For an error. */
    public String describe(int request) {
      return "row " + (firstRowOf(request) + 1) + " of `" + requests.name() + "`";
    }
  }

  /** A table's rows, by the request that they belong to. */
  private static final class Groups {
    private final int[] starts;
    private final int[] rows;

    private Groups(int[] starts, int[] rows) {
      this.starts = starts;
      this.rows = rows;
    }

    /** A row with the number -1 belongs to none. */
    static Groups of(int[] numbers, int count) {
      int[] starts = new int[count + 1];
      for (int number : numbers) {
        if (number >= 0) {
          starts[number + 1]++;
        }
      }
      for (int request = 0; request < count; request++) {
        starts[request + 1] += starts[request];
      }
      int[] next = starts.clone();
      int[] rows = new int[starts[count]];
      for (int row = 0; row < numbers.length; row++) {
        if (numbers[row] >= 0) {
          rows[next[numbers[row]]++] = row;
        }
      }
      return new Groups(starts, rows);
    }

    int[] rowsOf(int request) {
      return Arrays.copyOfRange(rows, starts[request], starts[request + 1]);
    }

    int firstRowOf(int request) {
      return rows[starts[request]];
    }
  }
}
