package sqlrec.udf.ranking;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.Argument;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.Values;
import sqlrec.udf.support.Numbers;
import sqlrec.udf.support.Refusals;

/** Reads rules from the rows of a table. */
final class RuleTable {
  private final Argument.CacheTable candidates;
  private final Argument.CacheTable rules;
  private final int windowSize;
  private final int windowStart;
  private final int windowCount;
  private final int column;
  private final int value;
  private final int operator;
  private final int bound;
  private final int weight;

  RuleTable(Argument.CacheTable candidates, Argument.CacheTable rules) {
    this.candidates = candidates;
    this.rules = rules;
    Schema schema = rules.schema();
    windowSize = schema.require("window_size", rules.name());
    windowStart = schema.require("window_start", rules.name());
    windowCount = schema.require("window_num", rules.name());
    column = schema.require("diversity_column", rules.name());
    value = schema.indexOf("diversity_value");
    operator = schema.require("op", rules.name());
    bound = schema.require("diversity_num", rules.name());
    weight = schema.require("weight", rules.name());
  }

  List<Rule> read(Table table) {
    List<Rule> read = new ArrayList<>(table.rowCount());
    for (int row = 0; row < table.rowCount(); row++) {
      try {
        read.add(rule(table, row));
      } catch (SqlRecException e) {
        throw e.within("row " + (row + 1) + " of `" + rules.name() + "`");
      }
    }
    return read;
  }

  private record Bounds(long least, long most) {}

  private Rule rule(Table table, int row) {
    String counted = value < 0 ? null : text(table, value, row);
    String columnName = text(table, column, row);
    if (columnName == null) {
      throw Refusals.expected("diversity_column", "a column's name", null);
    }
    Bounds bounds = bounds(text(table, operator, row), integer(table, bound, row, 0));
    return new Rule(
        candidates.schema().require(columnName, candidates.name()),
        counted == null ? "" : counted,
        integer(table, windowSize, row, 1),
        integer(table, windowStart, row, 1) - 1,
        integer(table, windowCount, row, 1),
        bounds.least(),
        bounds.most(),
        weight(text(table, weight, row)));
  }

  private static Bounds bounds(@Nullable String operator, long n) {
    return switch (operator == null ? "" : operator.strip().toLowerCase(Locale.ROOT)) {
      case ">", "gt", "greater" -> new Bounds(n + 1, Rule.UNBOUNDED);
      case ">=", "ge", "gte" -> new Bounds(n, Rule.UNBOUNDED);
      case "<", "lt", "less" -> new Bounds(0, Math.max(0, n - 1));
      case "<=", "le", "lte" -> new Bounds(0, n);
      case "=", "eq", "equal" -> new Bounds(n, n);
      default -> throw Refusals.expected("op", "one of >, >=, <, <= and =", operator);
    };
  }

  private static double weight(@Nullable String text) {
    double number = text == null ? 0 : Numbers.real("weight", text);
    if (number < 0) {
      throw Refusals.expected("weight", "at least 0", text);
    }
    return number;
  }

  /** Takes 3.0 for 3, since rules often come from JSON. */
  private int integer(Table table, int index, int row, int least) {
    if (table.column(index).get(row) instanceof Number number
        && number.intValue() == number.doubleValue()
        && number.intValue() >= least) {
      return number.intValue();
    }
    return Numbers.whole(
        rules.schema().name(index), text(table, index, row), least, Integer.MAX_VALUE);
  }

  private static @Nullable String text(Table table, int index, int row) {
    Object cell = table.column(index).get(row);
    return cell == null ? null : Values.text(cell, table.schema().type(index));
  }
}
