package sqlrec.frontend.cli.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.TypeKind;

/** Reads what {@link DataType#toString} writes. */
final class TypeText {
  private static final Pattern TOKEN = Pattern.compile("(?:`[^`]*`)++|\\w+|[<>]");

  private final ArrayDeque<String> tokens;

  private TypeText(String text) {
    tokens =
        TOKEN
            .matcher(text)
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toCollection(ArrayDeque::new));
  }

  static DataType parse(String text) {
    try {
      return new TypeText(text).type();
    } catch (IllegalArgumentException | NoSuchElementException | IndexOutOfBoundsException e) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED, "the server sent a column of the unknown type " + text, e);
    }
  }

  private DataType type() {
    TypeKind kind = TypeKind.valueOf(tokens.pop());
    return switch (kind) {
      case DECIMAL ->
          DataType.decimal(Integer.parseInt(tokens.pop()), Integer.parseInt(tokens.pop()));
      case ARRAY -> DataType.array(parts(this::type).getFirst());
      case MAP -> {
        List<DataType> parts = parts(this::type);
        yield DataType.map(parts.get(0), parts.get(1));
      }
      case ROW -> DataType.row(parts(this::field));
      default -> new DataType(kind, 0, 0, List.of());
    };
  }

  private Field field() {
    String quoted = tokens.pop();
    return new Field(quoted.substring(1, quoted.length() - 1).replace("``", "`"), type());
  }

  private <T> List<T> parts(Supplier<T> part) {
    List<T> parts = new ArrayList<>();
    tokens.pop();
    while (!tokens.getFirst().equals(">")) {
      parts.add(part.get());
    }
    tokens.pop();
    return parts;
  }
}
