package sqlrec.runtime.gateway;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.codec.json.Json;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.extension.Extensions;

/**
 * Gives a result's arrays, maps and rows their types back. The gateway sends them as JSON text, and
 * tells the types of their parts only when it describes a view.
 *
 * @param flink runs a statement in the session of the query
 */
record NestedColumns(Extensions extensions, Function<String, Table> flink) {
  /** The query has run, so a column whose type cannot be had stays text. */
  Table restore(String query, Table result) {
    List<Integer> suspects =
        IntStream.range(0, result.schema().size())
            .filter(index -> mayBeNested(result, index))
            .boxed()
            .toList();
    if (suspects.isEmpty()) {
      return result;
    }
    List<Field> fields = new ArrayList<>(result.schema().fields());
    Column[] columns =
        IntStream.range(0, fields.size()).mapToObj(result::column).toArray(Column[]::new);
    try {
      Table described = describe(query);
      for (int index : suspects) {
        Optional<DataType> type = nestedType(String.valueOf(described.column(1).get(index)));
        if (type.isPresent()) {
          columns[index] = parse(columns[index], result.rowCount(), type.get());
          fields.set(index, new Field(fields.get(index).name(), type.get()));
        }
      }
    } catch (SqlRecException failure) {
      if (failure.code() == ErrorCode.CANCELLED) {
        throw failure;
      }
      LoggerFactory.getLogger(NestedColumns.class)
          .warn("nested values from Flink stay JSON text: {}", failure.getMessage());
    }
    return new Table(new Schema(fields), columns, result.rowCount());
  }

  /** It spares most queries the question. */
  private static boolean mayBeNested(Table result, int index) {
    return result.schema().fields().get(index).type().equals(DataType.VARCHAR)
        && IntStream.range(0, result.rowCount())
            .mapToObj(result.column(index)::get)
            .filter(Objects::nonNull)
            .map(Object::toString)
            .findFirst()
            .filter(text -> text.startsWith("[") || text.startsWith("{") || text.equals("null"))
            .isPresent();
  }

  private Table describe(String query) {
    String view = "result_" + UUID.randomUUID().toString().replace("-", "");
    Table _ = flink.apply("CREATE TEMPORARY VIEW " + view + " AS\n" + query);
    try {
      return flink.apply("DESCRIBE " + view);
    } finally {
      Table _ = flink.apply("DROP TEMPORARY VIEW " + view);
    }
  }

  private Optional<DataType> nestedType(String spelled) {
    return spelled.matches("(?s)(ARRAY|MAP|ROW)<.*")
            && extensions.parse(SqlText.of("CREATE TABLE t (c " + spelled + ")"))
                instanceof Statement.CreateTable create
        ? Optional.of(create.columns().fields().getFirst().type())
        : Optional.empty();
  }

  private static Column parse(Column texts, int rowCount, DataType type) {
    ColumnBuilder cells = new ColumnBuilder(type, rowCount);
    for (int row = 0; row < rowCount; row++) {
      cells.add(texts.get(row) instanceof String text ? Json.parse(text, type) : null);
    }
    return cells.build();
  }
}
