package sqlrec.udf.scalar;

import static java.util.Objects.requireNonNull;
import static sqlrec.api.table.DataType.BIGINT;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.udf.support.Refusals;
import sqlrec.udf.support.Vectors;

/**
 * Declares a scalar function against the arguments of one call, as in {@code call.takes(VARCHAR,
 * BIGINT).gives(VARCHAR, cells -> ...)}, and refuses arguments that do not fit.
 */
public final class Signature {
  /** The computation. Unless {@link #seesNulls} is declared, no argument is NULL. */
  interface Body {
    @Nullable Object apply(Cells cells);
  }

  private final List<DataType> arguments;
  private final List<DataType> parameters = new ArrayList<>();
  private int required;
  private @Nullable DataType repeated;
  private boolean seesNulls;

  Signature(List<DataType> arguments) {
    this.arguments = arguments;
  }

  int count() {
    return arguments.size();
  }

  /** An argument's type. A missing one reads as NULL here, and {@link #gives} reports it. */
  DataType type(int position) {
    return position < arguments.size() ? arguments.get(position) : DataType.NULL;
  }

  /** The type of an argument that must be an array. */
  DataType array(int position) {
    return collection(position, DataType.array(DataType.NULL), "an array");
  }

  /** The type of an argument that must be a map. */
  DataType map(int position) {
    return collection(position, DataType.map(DataType.NULL, DataType.NULL), "a map");
  }

  /** The type of an argument that must be an array of numbers. */
  DataType vector(int position) {
    if (!Vectors.isVector(type(position))) {
      throw misfit(position, "an array of numbers");
    }
    return type(position);
  }

  Signature takes(DataType... types) {
    required += types.length;
    return optionally(types);
  }

  /** An array and a value, both cast so that the value has the elements' type. */
  Signature takesArrayAndElement() {
    DataType element = Elements.commonType(array(0).element(), type(1));
    return takes(DataType.array(element), element);
  }

  /** Two arrays, both cast to their common type. */
  Signature takesTwoArrays() {
    DataType common = Elements.commonType(array(0), array(1));
    return takes(common, common);
  }

  Signature optionally(DataType... types) {
    Collections.addAll(parameters, types);
    return this;
  }

  /** Any number of further arguments. */
  Signature andMore(DataType type) {
    repeated = type;
    return this;
  }

  Signature seesNulls() {
    seesNulls = true;
    return this;
  }

  ScalarCall givesFirstType(Body body) {
    return gives(parameters.getFirst(), body);
  }

  ScalarCall gives(DataType result, Body body) {
    if (count() < required || (repeated == null && count() > parameters.size())) {
      String wanted =
          repeated != null
              ? "at least " + required
              : required == parameters.size()
                  ? "" + required
                  : required + " to " + parameters.size();
      throw Refusals.invalid("the number of arguments must be " + wanted + ", not " + count());
    }
    List<DataType> types = new ArrayList<>();
    for (int i = 0; i < count(); i++) {
      DataType parameter = i < parameters.size() ? parameters.get(i) : requireNonNull(repeated);
      if (!accepts(parameter, type(i))) {
        throw misfit(i, parameter.equals(BIGINT) ? "an integer" : parameter.toString());
      }
      types.add(parameter);
    }
    return new ScalarCall(
        result, types, !seesNulls, (context, values) -> body.apply(new Cells(context, values)));
  }

  SqlRecException misfit(int position, String wanted) {
    return Refusals.invalid(
        "argument " + (position + 1) + " must be " + wanted + ", not " + type(position));
  }

  private DataType collection(int position, DataType forNull, String wanted) {
    DataType type = type(position);
    if (type.kind() != TypeKind.NULL && type.kind() != forNull.kind()) {
      throw misfit(position, wanted);
    }
    return type.kind() == TypeKind.NULL ? forNull : type;
  }

  /** The implicit casts. Text is among them because variables are text. */
  private static boolean accepts(DataType parameter, DataType argument) {
    TypeKind kind = argument.kind();
    if (kind == TypeKind.NULL || kind == parameter.kind()) {
      return true;
    }
    return switch (parameter.kind()) {
      case VARCHAR -> argument.parts().isEmpty();
      case TINYINT, SMALLINT, INTEGER, BIGINT ->
          kind.isInteger()
              || kind == TypeKind.VARCHAR
              || (kind == TypeKind.DECIMAL && argument.scale() == 0);
      case FLOAT, DOUBLE, DECIMAL -> kind.isNumber() || kind == TypeKind.VARCHAR;
      case DATE, TIMESTAMP ->
          kind == TypeKind.DATE || kind == TypeKind.TIMESTAMP || kind == TypeKind.VARCHAR;
      case BOOLEAN, VARBINARY, TIME, ARRAY, MAP, ROW, NULL -> false;
    };
  }
}
