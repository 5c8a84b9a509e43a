package sqlrec.udf.json;

import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.BOOLEAN;
import static sqlrec.api.table.DataType.DOUBLE;
import static sqlrec.api.table.DataType.VARCHAR;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.Values;
import sqlrec.udf.support.Refusals;

/** Makes a table of JSON objects, working its columns out from their values. */
public final class InferredTable {
  /** Objects that share no keys make a table that grows with the square of the text. */
  private static final long MOST_CELLS = 1 << 24;

  private InferredTable() {}

  /** The table of {@code json_to_table}: one object, or the objects of an array. */
  public static Table ofDocument(String json) {
    Object document = JsonTree.parse(json);
    List<Map<?, ?>> rows =
        objects(
            document instanceof List<?> elements ? elements : Collections.singletonList(document));
    if (rows.isEmpty()) {
      throw Refusals.expected("json", "a JSON object or an array of objects", json);
    }
    return build(rows, InferredTable::documentArrayType);
  }

  /** The table of an API's {@code data}. With no rows it has no columns. */
  public static Table ofReply(List<?> data) {
    return build(objects(data), InferredTable::replyArrayType);
  }

  private static List<Map<?, ?>> objects(List<?> elements) {
    List<Map<?, ?>> objects = new ArrayList<>();
    for (Object element : elements) {
      if (element instanceof Map<?, ?> object) {
        objects.add(object);
      }
    }
    return objects;
  }

  private static Table build(List<Map<?, ?>> rows, Function<List<Object>, DataType> arrayType) {
    Map<String, List<Object>> valuesByKey = new LinkedHashMap<>();
    for (Map<?, ?> row : rows) {
      row.forEach(
          (key, value) -> {
            List<Object> values = valuesByKey.computeIfAbsent((String) key, _ -> new ArrayList<>());
            if (value != null) {
              values.add(value);
            }
          });
    }
    if ((long) rows.size() * valuesByKey.size() > MOST_CELLS) {
      throw new SqlRecException(
          ErrorCode.LIMIT,
          rows.size()
              + " objects with "
              + valuesByKey.size()
              + " distinct keys make more than "
              + MOST_CELLS
              + " cells");
    }
    List<Field> fields = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    valuesByKey.forEach(
        (key, values) -> {
          DataType type =
              !values.isEmpty() && values.getFirst() instanceof List
                  ? arrayType.apply(values)
                  : scalarType(values);
          ColumnBuilder column = new ColumnBuilder(type, rows.size());
          rows.forEach(row -> column.add(cell(row.get(key), type)));
          fields.add(new Field(key, type));
          columns.add(column.build());
        });
    return new Table(new Schema(fields), columns.toArray(new Column[0]), rows.size());
  }

  private static DataType scalarType(List<?> values) {
    return switch (values.isEmpty() ? "" : values.getFirst()) {
      case Number _ -> values.stream().anyMatch(BigDecimal.class::isInstance) ? DOUBLE : BIGINT;
      case Boolean _ -> BOOLEAN;
      default -> VARCHAR;
    };
  }

  /** By the first scalar of the first array. Numbers are DOUBLE, since such arrays are vectors. */
  private static DataType documentArrayType(List<Object> values) {
    DataType element =
        scalarType(((List<?>) values.getFirst()).stream().filter(InferredTable::isScalar).toList());
    return DataType.array(element.equals(BIGINT) ? DOUBLE : element);
  }

  /** By the elements of all arrays. Arrays of anything but scalars stay JSON text. */
  private static DataType replyArrayType(List<Object> values) {
    List<Object> elements = new ArrayList<>();
    for (Object value : values) {
      if (value instanceof List<?> array) {
        array.stream().filter(Objects::nonNull).forEach(elements::add);
      }
    }
    return elements.stream().allMatch(InferredTable::isScalar)
        ? DataType.array(scalarType(elements))
        : VARCHAR;
  }

  private static boolean isScalar(@Nullable Object value) {
    return value instanceof Number || value instanceof Boolean || value instanceof String;
  }

  /** A value of the wrong kind is NULL, except that VARCHAR takes its text. */
  private static @Nullable Object cell(@Nullable Object value, DataType type) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case BIGINT, DOUBLE -> value instanceof Number ? Values.convert(value, type) : null;
      case BOOLEAN -> value instanceof Boolean ? value : null;
      case ARRAY -> value instanceof List<?> elements ? cells(elements, type.element()) : null;
      default -> JsonTree.text(value);
    };
  }

  private static List<@Nullable Object> cells(List<?> elements, DataType type) {
    List<@Nullable Object> cells = new ArrayList<>(elements.size());
    for (Object element : elements) {
      cells.add(cell(element, type));
    }
    return cells;
  }
}
