package sqlrec.connector.mongo;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonBinarySubType;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDecimal128;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.BsonUndefined;
import org.bson.BsonValue;
import org.bson.types.Decimal128;
import org.bson.types.ObjectId;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;

/** Converts cells to BSON and back. */
final class BsonCells {
  private static final long DAY_MILLIS = 86_400_000;
  private static final Pattern OBJECT_ID = Pattern.compile("[0-9a-f]{24}");
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,18}");
  private static final Pattern UUID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  private BsonCells() {}

  static BsonValue write(@Nullable Object cell, DataType type) {
    if (cell == null) {
      return BsonNull.VALUE;
    }
    return switch (type.kind()) {
      case BOOLEAN -> BsonBoolean.valueOf((Boolean) cell);
      case TINYINT, SMALLINT, INTEGER, TIME -> new BsonInt32(((Number) cell).intValue());
      case BIGINT -> new BsonInt64((Long) cell);
      case FLOAT, DOUBLE -> new BsonDouble(((Number) cell).doubleValue());
      case DECIMAL -> decimal((BigDecimal) cell);
      case VARCHAR -> new BsonString((String) cell);
      case VARBINARY -> {
        byte[] bytes = new byte[((ByteBuffer) cell).remaining()];
        ((ByteBuffer) cell).duplicate().get(bytes);
        yield new BsonBinary(bytes);
      }
      case DATE -> new BsonDateTime((Integer) cell * DAY_MILLIS);
      case TIMESTAMP -> new BsonDateTime((Long) cell);
      case ARRAY -> {
        BsonArray array = new BsonArray();
        for (Object element : (List<?>) cell) {
          array.add(write(element, type.element()));
        }
        yield array;
      }
      case MAP -> map((Map<?, ?>) cell, type);
      case ROW -> {
        BsonDocument document = new BsonDocument();
        for (int i = 0; i < type.parts().size(); i++) {
          Field field = type.parts().get(i);
          document.put(field.name(), write(((List<?>) cell).get(i), field.type()));
        }
        yield document;
      }
      case NULL -> BsonNull.VALUE;
    };
  }

  /** An {@code _id} that spells an ObjectId is one. */
  static BsonValue asId(BsonValue value) {
    return value instanceof BsonString text && OBJECT_ID.matcher(text.getValue()).matches()
        ? new BsonObjectId(new ObjectId(text.getValue()))
        : value;
  }

  /** The ways that a key may be stored, ours first. */
  static List<BsonValue> spellings(Object key, DataType type) {
    BsonValue own = write(key, type);
    if (type.kind().isInteger()) {
      return List.of(own, new BsonString(key.toString()));
    }
    if (!(key instanceof String text)) {
      return List.of(own);
    }
    if (INTEGER.matcher(text).matches()) {
      return List.of(own, decimal(new BigDecimal(text)));
    }
    if (UUID.matcher(text).matches()) {
      return List.of(own, new BsonBinary(java.util.UUID.fromString(text)));
    }
    BsonValue id = asId(own);
    return id.isString() ? List.of(own) : List.of(own, id);
  }

  static @Nullable Object read(@Nullable BsonValue value, DataType type) {
    return switch (value) {
      case null -> null;
      case BsonNull _, BsonUndefined _ -> null;
      case BsonString text -> Values.convert(text.getValue(), type);
      case BsonBoolean flag -> Values.convert(flag.getValue(), type);
      case BsonInt32 number -> Values.convert(number.getValue(), type);
      case BsonInt64 number -> Values.convert(number.getValue(), type);
      case BsonDouble number -> Values.convert(number.getValue(), type);
      case BsonDecimal128 number -> Values.convert(number.getValue().toString(), type);
      case BsonDateTime time -> Values.convert(time.getValue(), DataType.TIMESTAMP, type);
      case BsonObjectId id -> Values.convert(id.getValue().toHexString(), type);
      case BsonBinary binary
          when binary.getType() == BsonBinarySubType.UUID_STANDARD.getValue()
              && type.kind() == TypeKind.VARCHAR ->
          binary.asUuid().toString();
      case BsonBinary binary -> Values.convert(ByteBuffer.wrap(binary.getData()), type);
      case BsonArray array when type.kind() == TypeKind.ARRAY -> {
        List<@Nullable Object> elements = new ArrayList<>(array.size());
        array.forEach(element -> elements.add(read(element, type.element())));
        // Converting packs floats into an unboxed vector.
        yield type.element().kind() == TypeKind.FLOAT ? Values.convert(elements, type) : elements;
      }
      case BsonDocument document when type.kind() == TypeKind.MAP -> {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        document.forEach(
            (key, entry) -> map.put(Values.convert(key, type.key()), read(entry, type.element())));
        yield map;
      }
      case BsonDocument document when type.kind() == TypeKind.ROW -> {
        List<@Nullable Object> cells = new ArrayList<>();
        type.parts().forEach(part -> cells.add(read(document.get(part.name()), part.type())));
        yield cells;
      }
      default -> Values.convert(json(value), type);
    };
  }

  /** The driver writes only whole documents. */
  private static String json(BsonValue value) {
    String document = new BsonDocument("v", value).toJson();
    return document.substring("{\"v\": ".length(), document.length() - 1);
  }

  private static BsonValue decimal(BigDecimal number) {
    try {
      return new BsonDecimal128(new Decimal128(number));
    } catch (NumberFormatException e) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE, number + " has more than the 34 digits that MongoDB holds", e);
    }
  }

  private static BsonDocument map(Map<?, ?> entries, DataType type) {
    BsonDocument document = new BsonDocument();
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      if (entry.getKey() == null) {
        throw new SqlRecException(ErrorCode.BAD_VALUE, "MongoDB cannot hold a map with a NULL key");
      }
      document.put(
          Values.text(entry.getKey(), type.key()), write(entry.getValue(), type.element()));
    }
    return document;
  }
}
