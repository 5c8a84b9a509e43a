package sqlrec.compiler.program;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.function.Argument;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.operator.Batches;

/** Makes a table of one schema from columns of another, converting their types. */
public final class Reshape {
  private final Schema target;
  private final int[] sources;

  private Reshape(Schema target, int[] sources) {
    this.target = target;
    this.sources = sources;
  }

  public Table apply(Table table) {
    Column[] columns = new Column[sources.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = convert(table, sources[i], target.fields().get(i));
    }
    return new Table(target, columns, table.rowCount());
  }

  /** Column i comes from {@code sources[i]}, or is NULL for -1. */
  public static Reshape of(Schema target, int[] sources) {
    return new Reshape(target, sources);
  }

  /** The table's first columns as the target's. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  public static Table conform(Table table, Schema target) {
    return table.schema() == target
        ? table
        : new Reshape(target, Batches.range(target.size())).apply(table);
  }

  /** Fits an argument to a declared input: columns are found by name, and numbers may widen. */
  static Reshape toInput(Argument.CacheTable argument, ApiRequest.Input input) {
    Schema given = argument.schema();
    int[] sources = new int[input.schema().size()];
    for (int i = 0; i < sources.length; i++) {
      Field declared = input.schema().fields().get(i);
      sources[i] = given.require(declared.name(), argument.name());
      if (!widens(given.type(sources[i]), declared.type())) {
        throw new SqlRecException(
            ErrorCode.INVALID,
            "column `"
                + declared.name()
                + "` of `"
                + argument.name()
                + "` has type "
                + given.type(sources[i])
                + ", and input `"
                + input.name()
                + "` declares "
                + declared.type());
      }
    }
    return new Reshape(input.schema(), sources);
  }

  /**
   * Fits a result to a {@code LIKE} clause: by name, or if allowed and a name is missing, by
   * position.
   */
  static Reshape toLike(Schema given, Schema target, boolean allowsPosition) {
    boolean byPosition =
        allowsPosition && target.names().stream().anyMatch(name -> given.indexOf(name) < 0);
    if (byPosition && given.size() < target.size()) {
      throw new SqlRecException(
          ErrorCode.INVALID, "its result " + given + " has fewer columns than " + target);
    }
    int[] sources = new int[target.size()];
    for (int i = 0; i < sources.length; i++) {
      sources[i] = byPosition ? i : given.require(target.name(i), "the result");
      if (!converts(given.type(sources[i]), target.type(i))) {
        throw new SqlRecException(
            ErrorCode.INVALID,
            "column `"
                + given.name(sources[i])
                + "` of its result has type "
                + given.type(sources[i])
                + ", which does not convert to "
                + target.fields().get(i));
      }
    }
    return new Reshape(target, sources);
  }

  /** The schema that holds the rows of two with the same shape, or null if their shapes differ. */
  public static @Nullable Schema common(Schema first, Schema second) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < first.size() && first.size() == second.size(); i++) {
      DataType type =
          widens(second.type(i), first.type(i))
              ? first.type(i)
              : widens(first.type(i), second.type(i)) ? second.type(i) : null;
      if (type == null || !first.name(i).equalsIgnoreCase(second.name(i))) {
        return null;
      }
      fields.add(new Field(first.name(i), type));
    }
    return first.size() != second.size()
        ? null
        : fields.equals(first.fields()) ? first : new Schema(fields);
  }

  private static boolean widens(DataType from, DataType to) {
    return matches(
        from,
        to,
        (source, target) -> {
          if (source.kind() == TypeKind.DECIMAL) {
            return target.kind() == TypeKind.DECIMAL
                ? target.scale() >= source.scale()
                    && target.precision() - target.scale() >= source.precision() - source.scale()
                : target.kind().storage() == TypeKind.Storage.DOUBLE;
          }
          return source.kind().isNumber()
              && target.kind().isNumber()
              && source.kind().compareTo(target.kind()) < 0
              && (source.kind().isInteger() || target.kind() == TypeKind.DOUBLE);
        });
  }

  private static boolean converts(DataType from, DataType to) {
    return matches(
        from,
        to,
        (source, target) ->
            target.kind() == TypeKind.VARCHAR
                || (source.kind().isNumber() && target.kind().isNumber()));
  }

  private static boolean matches(
      DataType from, DataType to, BiPredicate<DataType, DataType> scalars) {
    if (from.equals(to) || from.kind() == TypeKind.NULL || scalars.test(from, to)) {
      return true;
    }
    return from.kind() == to.kind()
        && !from.parts().isEmpty()
        && from.parts().size() == to.parts().size()
        && IntStream.range(0, from.parts().size())
            .allMatch(i -> matches(from.parts().get(i).type(), to.parts().get(i).type(), scalars));
  }

  private static Column convert(Table table, int source, Field field) {
    try {
      return source < 0
          ? Column.repeat(field.type(), null, table.rowCount())
          : table.column(source).convert(field.type());
    } catch (SqlRecException refusal) {
      throw refusal.within("column `" + field.name() + "`");
    }
  }
}
