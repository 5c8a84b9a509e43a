package sqlrec.api.table;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Collects cells into one {@link Column}. For one thread, and not to be used after {@link #build}.
 */
public final class ColumnBuilder {
  private static final long[] NO_LONGS = {};
  private static final double[] NO_DOUBLES = {};
  private static final @Nullable Object[] NO_OBJECTS = {};

  private final DataType type;
  private final TypeKind.Storage storage;
  private long[] longs = NO_LONGS;
  private double[] doubles = NO_DOUBLES;
  private @Nullable Object[] objects = NO_OBJECTS;
  private long @Nullable [] nulls;
  private int capacity;
  private int size;

  public ColumnBuilder(DataType type, int expectedSize) {
    this.type = type;
    this.storage = type.kind().storage();
    this.capacity = expectedSize;
    switch (storage) {
      case LONG -> longs = new long[capacity];
      case DOUBLE -> doubles = new double[capacity];
      case OBJECT -> objects = new Object[capacity];
    }
  }

  public DataType type() {
    return type;
  }

  public int size() {
    return size;
  }

  public ColumnBuilder addNull() {
    makeRoom();
    if (storage != TypeKind.Storage.OBJECT) {
      if (nulls == null) {
        nulls = new long[(capacity + 63) >>> 6];
      }
      nulls[size >>> 6] |= 1L << size;
    }
    size++;
    return this;
  }

  /** For a type stored as LONG. The value must be in the type's range. */
  public ColumnBuilder addLong(long value) {
    makeRoom();
    longs[size++] = value;
    return this;
  }

  /** For a type stored as DOUBLE. For FLOAT the value must be a float. */
  public ColumnBuilder addDouble(double value) {
    makeRoom();
    doubles[size++] = value;
    return this;
  }

  /** Adds null, or a cell of the class that {@link TypeKind} names; see {@link Values#convert}. */
  public ColumnBuilder add(@Nullable Object value) {
    if (value == null) {
      return addNull();
    }
    return switch (storage) {
      case LONG ->
          addLong(value instanceof Boolean flag ? (flag ? 1 : 0) : ((Number) value).longValue());
      case DOUBLE -> addDouble(((Number) value).doubleValue());
      case OBJECT -> {
        makeRoom();
        objects[size++] = value;
        yield this;
      }
    };
  }

  /** Copies one cell of a column of the same type, with no boxing. */
  public ColumnBuilder addFrom(Column source, int row) {
    if (source.isNull(row)) {
      return addNull();
    }
    return switch (storage) {
      case LONG -> addLong(source.getLong(row));
      case DOUBLE -> addDouble(source.getDouble(row));
      case OBJECT -> add(source.getObject(row));
    };
  }

  public ColumnBuilder addAll(Column source) {
    if (source.type().kind().storage() == storage
        && (storage == TypeKind.Storage.OBJECT || !source.mayHaveNulls())) {
      if (source.size() > capacity - size) {
        resize(Math.max(Math.addExact(size, source.size()), capacity * 2));
      }
      source.copyTo(longs, doubles, objects, size);
      size += source.size();
      return this;
    }
    for (int row = 0; row < source.size(); row++) {
      addFrom(source, row);
    }
    return this;
  }

  public Column build() {
    return switch (storage) {
      case LONG -> Column.ofLongs(type, longs, nulls, size);
      case DOUBLE -> Column.ofDoubles(type, doubles, nulls, size);
      case OBJECT -> Column.ofObjects(type, objects, size);
    };
  }

  private void makeRoom() {
    if (size == capacity) {
      resize(Math.max(8, capacity * 2));
    }
  }

  private void resize(int newCapacity) {
    capacity = newCapacity;
    switch (storage) {
      case LONG -> longs = Arrays.copyOf(longs, capacity);
      case DOUBLE -> doubles = Arrays.copyOf(doubles, capacity);
      case OBJECT -> objects = Arrays.copyOf(objects, capacity);
    }
    if (nulls != null) {
      nulls = Arrays.copyOf(nulls, (capacity + 63) >>> 6);
    }
  }
}
