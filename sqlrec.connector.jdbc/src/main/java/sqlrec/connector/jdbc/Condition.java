package sqlrec.connector.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The text of a {@code WHERE} clause. Every value in it is a bound parameter. */
record Condition(String sql, List<Parameter> parameters) {
  static final Condition TRUE = new Condition("1 = 1", List.of());
  static final Condition FALSE = new Condition("1 = 0", List.of());

  /** A value as the driver takes it, and the column that it is tested against, if any. */
  record Parameter(@Nullable RemoteColumn column, @Nullable Object value) {
    void bind(PreparedStatement statement, int index) throws SQLException {
      if (column == null) {
        statement.setObject(index, value);
      } else {
        column.bind(statement, index, value);
      }
    }
  }

  static Condition of(String sql, RemoteColumn column, Object value) {
    return new Condition(sql, List.of(new Parameter(column, value)));
  }

  /** The column equals one of the cells, as the database sees it. */
  static Condition in(RemoteColumn column, List<Object> cells) {
    List<Parameter> parameters = new ArrayList<>();
    for (Object cell : cells) {
      Object value = column.sought(cell);
      if (value != null) {
        parameters.add(new Parameter(column, value));
      }
    }
    if (parameters.isEmpty()) {
      return FALSE;
    }
    // With few lengths, the driver's prepared statements are used again.
    while (parameters.size() > 10 && parameters.size() % 10 != 0) {
      parameters.add(parameters.getLast());
    }
    String list = String.join(", ", Collections.nCopies(parameters.size(), column.placeholder()));
    return new Condition(column.sql() + " IN (" + list + ")", parameters);
  }

  static Condition joined(String operator, List<Condition> parts) {
    return new Condition(
        parts.stream().map(Condition::sql).collect(Collectors.joining(operator, "(", ")")),
        parts.stream().flatMap(part -> part.parameters().stream()).toList());
  }

  void bind(PreparedStatement statement) throws SQLException {
    for (int i = 0; i < parameters.size(); i++) {
      parameters.get(i).bind(statement, i + 1);
    }
  }
}
