package sqlrec.connector.fs.parquet;

import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.MILLIS;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;
import static org.apache.parquet.schema.Type.Repetition.OPTIONAL;
import static org.apache.parquet.schema.Type.Repetition.REPEATED;
import static org.apache.parquet.schema.Type.Repetition.REQUIRED;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/** Lays rows out as Parquet records, with the format's standard type for each of ours. */
@SuppressWarnings("NullAway.Init") // The writer gives the consumer before the first row.
final class ParquetRecords extends WriteSupport<ParquetRecords.Row> {
  private static final String LIST_ENTRY = "list";
  private static final String MAP_ENTRY = "key_value";

  private final Schema schema;
  private RecordConsumer out;

  record Row(Table batch, int index) {}

  ParquetRecords(Schema schema) {
    this.schema = schema;
  }

  @Override
  public WriteContext init(ParquetConfiguration unused) {
    return new WriteContext(new MessageType("row", types(schema.fields())), Map.of());
  }

  @Override
  @SuppressWarnings("deprecation") // It is abstract.
  public WriteContext init(Configuration unused) {
    throw new UnsupportedOperationException("the writer is built without Hadoop's configuration");
  }

  @Override
  public void prepareForWrite(RecordConsumer consumer) {
    out = consumer;
  }

  @Override
  public void write(Row row) {
    out.startMessage();
    fields(schema.fields(), Arrays.asList(row.batch().row(row.index())));
    out.endMessage();
  }

  private static List<Type> types(List<Field> fields) {
    return fields.stream().map(field -> type(field, OPTIONAL)).toList();
  }

  private static Type type(Field field, Type.Repetition repetition) {
    DataType type = field.type();
    if (type.parts().isEmpty()) {
      return Types.primitive(storage(type), repetition).as(meaning(type)).named(field.name());
    }
    List<Type> parts = new ArrayList<>(types(type.parts()));
    Types.GroupBuilder<GroupType> group = Types.buildGroup(repetition).as(meaning(type));
    switch (type.kind()) {
      case ARRAY -> group.addField(new GroupType(REPEATED, LIST_ENTRY, parts));
      case MAP -> {
        parts.set(0, type(type.parts().getFirst(), REQUIRED));
        group.addField(new GroupType(REPEATED, MAP_ENTRY, parts));
      }
      default -> parts.forEach(group::addField);
    }
    return group.named(field.name());
  }

  private static PrimitiveTypeName storage(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> PrimitiveTypeName.BOOLEAN;
      case TINYINT, SMALLINT, INTEGER, DATE, TIME, NULL -> INT32;
      case BIGINT, TIMESTAMP -> INT64;
      case FLOAT -> PrimitiveTypeName.FLOAT;
      case DOUBLE -> PrimitiveTypeName.DOUBLE;
      default -> BINARY;
    };
  }

  private static @Nullable LogicalTypeAnnotation meaning(DataType type) {
    return switch (type.kind()) {
      case TINYINT -> LogicalTypeAnnotation.intType(8, true);
      case SMALLINT -> LogicalTypeAnnotation.intType(16, true);
      case DECIMAL -> LogicalTypeAnnotation.decimalType(type.scale(), type.precision());
      case VARCHAR -> LogicalTypeAnnotation.stringType();
      case DATE -> LogicalTypeAnnotation.dateType();
      case TIME -> LogicalTypeAnnotation.timeType(false, MILLIS);
      case TIMESTAMP -> LogicalTypeAnnotation.timestampType(false, MILLIS);
      case ARRAY -> LogicalTypeAnnotation.listType();
      case MAP -> LogicalTypeAnnotation.mapType();
      case NULL -> LogicalTypeAnnotation.unknownType();
      case BOOLEAN, INTEGER, BIGINT, FLOAT, DOUBLE, VARBINARY, ROW -> null;
    };
  }

  private void fields(List<Field> fields, List<?> cells) {
    for (int i = 0; i < fields.size(); i++) {
      Object cell = cells.get(i);
      if (cell != null) {
        out.startField(fields.get(i).name(), i);
        value(cell, fields.get(i).type());
        out.endField(fields.get(i).name(), i);
      }
    }
  }

  private void value(Object cell, DataType type) {
    switch (type.kind()) {
      case BOOLEAN -> out.addBoolean((Boolean) cell);
      case TINYINT, SMALLINT, INTEGER, DATE, TIME, NULL ->
          out.addInteger(((Number) cell).intValue());
      case BIGINT, TIMESTAMP -> out.addLong(((Number) cell).longValue());
      case FLOAT -> out.addFloat(((Number) cell).floatValue());
      case DOUBLE -> out.addDouble(((Number) cell).doubleValue());
      case DECIMAL ->
          out.addBinary(
              Binary.fromConstantByteArray(
                  ((BigDecimal) cell).setScale(type.scale()).unscaledValue().toByteArray()));
      case VARCHAR -> out.addBinary(Binary.fromString((String) cell));
      case VARBINARY ->
          out.addBinary(Binary.fromConstantByteBuffer(((ByteBuffer) cell).duplicate()));
      case ROW -> group(type, (List<?>) cell);
      case ARRAY ->
          entries(
              LIST_ENTRY,
              type,
              ((List<?>) cell).stream().<List<?>>map(Collections::singletonList).toList());
      case MAP ->
          entries(
              MAP_ENTRY,
              type,
              ((Map<?, ?>) cell).entrySet().stream().<List<?>>map(ParquetRecords::pair).toList());
    }
  }

  private static List<?> pair(Map.Entry<?, ?> entry) {
    if (entry.getKey() == null) {
      throw new SqlRecException(ErrorCode.BAD_VALUE, "Parquet cannot hold a map with a NULL key");
    }
    return Arrays.asList(entry.getKey(), entry.getValue());
  }

  private void entries(String name, DataType type, List<List<?>> entries) {
    out.startGroup();
    if (!entries.isEmpty()) {
      out.startField(name, 0);
      entries.forEach(entry -> group(type, entry));
      out.endField(name, 0);
    }
    out.endGroup();
  }

  private void group(DataType type, List<?> cells) {
    out.startGroup();
    fields(type.parts(), cells);
    out.endGroup();
  }
}
