package sqlrec.connector.fs.parquet;

import static java.util.Objects.requireNonNull;
import static org.apache.parquet.schema.Type.Repetition.REPEATED;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;
import sqlrec.codec.json.Json;

/**
 * Assembles one Parquet field's values into cells of the type that is nearest to its own, and
 * converts those to a declared type.
 */
final class ParquetCells {
  private ParquetCells() {}

  /**
   * A field's reader.
   *
   * @param type of the cells that it gives
   * @param converter makes the converter that hands each cell, except NULL, to a consumer
   */
  record Shape(DataType type, Function<Consumer<Object>, Converter> converter) {}

  /** The fields of a group, each read into its place in a list of cells. */
  static Shape struct(List<Type> fields) {
    List<Shape> shapes = fields.stream().map(ParquetCells::value).toList();
    boolean[] repeats = new boolean[fields.size()];
    List<Field> named = new ArrayList<>();
    for (int i = 0; i < repeats.length; i++) {
      repeats[i] = fields.get(i).isRepetition(REPEATED);
      DataType type = shapes.get(i).type();
      named.add(new Field(fields.get(i).getName(), repeats[i] ? DataType.array(type) : type));
    }
    return new Shape(DataType.row(named), cells -> new Struct(shapes, repeats, cells));
  }

  /** Chooses once how a cell of one type becomes one of another. Structs match by name. */
  static Function<@Nullable Object, @Nullable Object> conversion(DataType from, DataType to) {
    Function<Object, @Nullable Object> conversion = conversionOfValues(from, to);
    return cell -> cell == null ? null : conversion.apply(cell);
  }

  private static Function<Object, @Nullable Object> conversionOfValues(DataType from, DataType to) {
    if (from.kind() == TypeKind.VARBINARY && to.kind() != TypeKind.VARBINARY) {
      // Older writers do not mark their text.
      Function<Object, @Nullable Object> ofText = conversionOfValues(DataType.VARCHAR, to);
      return cell -> ofText.apply(ParquetScalar.text((ByteBuffer) cell));
    }
    if (from.parts().isEmpty()) {
      return from.kind() == TypeKind.VARCHAR && !to.parts().isEmpty()
          ? cell -> Json.parse((String) cell, to)
          : cell -> Values.convert(cell, from, to);
    }
    if (to.kind() == TypeKind.VARCHAR) {
      return cell -> Json.text(cell, from);
    }
    if (from.kind() != to.kind()) {
      throw new SqlRecException(ErrorCode.BAD_VALUE, "it holds " + from + ", which is no " + to);
    }
    if (to.kind() == TypeKind.ROW) {
      return rowConversion(from, to);
    }
    Function<@Nullable Object, @Nullable Object> element = conversion(from.element(), to.element());
    if (to.kind() == TypeKind.ARRAY) {
      // Converting packs floats into an unboxed vector.
      boolean isVector = to.element().kind() == TypeKind.FLOAT;
      return cell -> {
        List<@Nullable Object> cells = new ArrayList<>(((List<?>) cell).size());
        ((List<?>) cell).forEach(each -> cells.add(element.apply(each)));
        return isVector ? Values.convert(cells, to) : cells;
      };
    }
    Function<@Nullable Object, @Nullable Object> key = conversion(from.key(), to.key());
    return cell -> {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      ((Map<?, ?>) cell).forEach((k, v) -> entries.put(key.apply(k), element.apply(v)));
      return entries;
    };
  }

  private static Function<Object, @Nullable Object> rowConversion(DataType from, DataType to) {
    Schema stored = new Schema(from.parts());
    int[] sources = to.parts().stream().mapToInt(part -> stored.indexOf(part.name())).toArray();
    if (IntStream.of(sources).allMatch(source -> source < 0)) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE, "it holds " + from + ", which has no field of " + to);
    }
    List<Function<@Nullable Object, @Nullable Object>> parts = new ArrayList<>();
    for (int i = 0; i < sources.length; i++) {
      DataType type = to.parts().get(i).type();
      parts.add(conversion(sources[i] < 0 ? type : stored.type(sources[i]), type));
    }
    return cell -> {
      @Nullable Object[] cells = new Object[sources.length];
      for (int i = 0; i < cells.length; i++) {
        cells[i] = sources[i] < 0 ? null : parts.get(i).apply(((List<?>) cell).get(sources[i]));
      }
      return Arrays.asList(cells);
    };
  }

  /** One value of a field, whether or not the field repeats. */
  private static Shape value(Type field) {
    if (field.isPrimitive()) {
      ParquetScalar scalar = ParquetScalar.of(field.asPrimitiveType());
      return new Shape(scalar.type(), cells -> new Primitive(scalar, field.getName(), cells));
    }
    GroupType group = field.asGroupType();
    Shape struct = struct(group.getFields());
    if (group.getFieldCount() != 1 || !group.getType(0).isRepetition(REPEATED)) {
      return struct;
    }
    DataType entries = struct.type().parts().getFirst().type();
    Shape list = mapped(struct, entries, cell -> ((List<?>) cell).getFirst());
    DataType entry = entries.element();
    return switch (group.getLogicalTypeAnnotation()) {
      case ListLogicalTypeAnnotation _ when wrapsElement(group) ->
          mapped(list, DataType.array(entry.element()), ParquetCells::unwrapped);
      case MapLogicalTypeAnnotation _, MapKeyValueTypeAnnotation _ ->
          entry.parts().size() == 2
              ? mapped(list, DataType.map(entry.key(), entry.element()), ParquetCells::entries)
              : mapped(list, DataType.array(entry.element()), ParquetCells::unwrapped);
      case ListLogicalTypeAnnotation _ -> list;
      case null, default -> struct;
    };
  }

  /** The format's rules for the lists of older writers, whose repeated field is the element. */
  private static boolean wrapsElement(GroupType list) {
    Type repeated = list.getType(0);
    return !repeated.isPrimitive()
        && repeated.asGroupType().getFieldCount() == 1
        && !repeated.asGroupType().getType(0).isRepetition(REPEATED)
        && !repeated.getName().equals("array")
        && !repeated.getName().equals(list.getName() + "_tuple");
  }

  private static Object unwrapped(Object wrappers) {
    List<@Nullable Object> elements = new ArrayList<>(((List<?>) wrappers).size());
    ((List<?>) wrappers).forEach(wrapper -> elements.add(((List<?>) wrapper).getFirst()));
    return elements;
  }

  private static Object entries(Object pairs) {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (Object pair : (List<?>) pairs) {
      entries.put(((List<?>) pair).get(0), ((List<?>) pair).get(1));
    }
    return entries;
  }

  private static Shape mapped(Shape shape, DataType type, Function<Object, Object> change) {
    return new Shape(
        type, cells -> shape.converter().apply(cell -> cells.accept(change.apply(cell))));
  }

  private static final class Struct extends GroupConverter {
    private final Converter[] fields;
    private final boolean[] repeats;
    private final Consumer<Object> structs;
    private @Nullable Object[] cells = {};

    @SuppressWarnings("unchecked")
    Struct(List<Shape> shapes, boolean[] repeats, Consumer<Object> structs) {
      this.repeats = repeats;
      this.structs = structs;
      this.fields = new Converter[repeats.length];
      Arrays.setAll(
          fields,
          i ->
              shapes
                  .get(i)
                  .converter()
                  .apply(
                      repeats[i]
                          ? cell -> ((List<Object>) requireNonNull(cells[i])).add(cell)
                          : cell -> cells[i] = cell));
    }

    @Override
    public Converter getConverter(int field) {
      return fields[field];
    }

    @Override
    public void start() {
      cells = new Object[fields.length];
      for (int i = 0; i < cells.length; i++) {
        cells[i] = repeats[i] ? new ArrayList<>() : null;
      }
    }

    @Override
    public void end() {
      structs.accept(Arrays.asList(cells));
    }
  }

  private static final class Primitive extends PrimitiveConverter {
    private final ParquetScalar scalar;
    private final String name;
    private final Consumer<Object> cells;

    Primitive(ParquetScalar scalar, String name, Consumer<Object> cells) {
      this.scalar = scalar;
      this.name = name;
      this.cells = cells;
    }

    @Override
    public void addBoolean(boolean value) {
      add(value);
    }

    @Override
    public void addInt(int value) {
      add(value);
    }

    @Override
    public void addLong(long value) {
      add(value);
    }

    @Override
    public void addFloat(float value) {
      add(value);
    }

    @Override
    public void addDouble(double value) {
      add(value);
    }

    @Override
    public void addBinary(Binary value) {
      add(value);
    }

    private void add(Object raw) {
      try {
        cells.accept(scalar.decode().apply(raw));
      } catch (SqlRecException e) {
        throw e.within("field `" + name + "`");
      }
    }
  }
}
