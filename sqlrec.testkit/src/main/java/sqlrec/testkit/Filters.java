package sqlrec.testkit;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.Filter;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TypeKind;

/** Makes random filters, and says what each one means. */
final class Filters {
  private static final List<String> PIECES =
      List.of("", "", "a", "A", "b", "%", "_", "\\", "!", ".*", "'", "é", "😀");

  private Filters() {}

  static Filter random(Schema schema, Random random, int depth) {
    if (depth > 0 && random.nextBoolean()) {
      List<Filter> parts =
          Stream.generate(() -> random(schema, random, depth - 1))
              .limit(random.nextInt(1, 4))
              .toList();
      return random.nextBoolean() ? new Filter.And(parts) : new Filter.Or(parts);
    }
    // Text has the most ways to go wrong.
    int text =
        schema.fields().stream()
            .map(field -> field.type().kind())
            .toList()
            .indexOf(TypeKind.VARCHAR);
    int column = text >= 0 && random.nextInt(3) == 0 ? text : random.nextInt(schema.size());
    return on(column, schema.type(column), random);
  }

  private static Filter on(int column, DataType type, Random random) {
    int choice = random.nextInt(10);
    if (type.kind() == TypeKind.ARRAY && choice > 2) {
      return new Filter.Contains(column, Samples.pick(Samples.of(type.element()), random));
    }
    if (choice == 0 || !type.parts().isEmpty() || type.kind() == TypeKind.VARBINARY) {
      return random.nextBoolean() ? new Filter.IsNull(column) : new Filter.IsNotNull(column);
    }
    List<Object> values = Samples.of(type);
    if (choice == 1) {
      return new Filter.In(
          column, Stream.generate(() -> Samples.pick(values, random)).limit(3).distinct().toList());
    }
    if (choice == 2) {
      return new Filter() {};
    }
    if (choice < 6 && type.kind() == TypeKind.VARCHAR) {
      return new Filter.Like(
          column,
          Stream.generate(() -> Samples.pick(PIECES, random)).limit(random.nextInt(1, 4)).toList());
    }
    return new Filter.Comparison(
        column,
        Samples.pick(List.of(Filter.Relation.values()), random),
        Samples.pick(values, random));
  }

  /** A kind from a later release passes every row, so that a store must take it as true. */
  static boolean passes(Filter filter, List<@Nullable Object> row) {
    return switch (filter) {
      case Filter.And and -> and.parts().stream().allMatch(part -> passes(part, row));
      case Filter.Or or -> or.parts().stream().anyMatch(part -> passes(part, row));
      case Filter.IsNull test -> row.get(test.column()) == null;
      case Filter.IsNotNull test -> row.get(test.column()) != null;
      case Filter.In in ->
          in.values().stream().anyMatch(value -> value.equals(row.get(in.column())));
      case Filter.Contains test ->
          row.get(test.column()) instanceof List<?> list && list.contains(test.element());
      case Filter.Like like ->
          row.get(like.column()) instanceof String text
              && text.matches(
                  like.pieces().stream()
                      .map(Pattern::quote)
                      .collect(Collectors.joining("(?s:.*)")));
      case Filter.Comparison comparison -> holds(comparison, row.get(comparison.column()));
      default -> true;
    };
  }

  @SuppressWarnings("unchecked") // Both have the column's class.
  private static boolean holds(Filter.Comparison comparison, @Nullable Object cell) {
    if (cell == null) {
      return false;
    }
    int order =
        cell instanceof String text
            ? Arrays.compare(
                text.codePoints().toArray(), ((String) comparison.value()).codePoints().toArray())
            : ((Comparable<Object>) cell).compareTo(comparison.value());
    return switch (comparison.relation()) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case GREATER -> order > 0;
      case GREATER_OR_EQUAL -> order >= 0;
    };
  }
}
