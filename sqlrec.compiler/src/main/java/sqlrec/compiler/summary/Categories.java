package sqlrec.compiler.summary;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.order.CellOrder;

/** An aggregate for each value of a key, shown as {@code key:value,key:value}. */
final class Categories implements Reversible {
  private static final long CATEGORY_BYTES = 256;
  private static final long ROW_BYTES = 96;
  private static final Comparator<Category> BY_VALUE =
      Comparator.comparing(Category::value, CellOrder::compare)
          .thenComparing(category -> category.key, CellOrder::compare);

  private final Form form;
  private final Supplier<? extends Summary> fresh;
  private final NavigableMap<Object, Category> categories = new TreeMap<>(CellOrder::compare);

  /** Kept up from the first reading by value on, but for those that have changed since the last. */
  private @Nullable NavigableSet<Category> byValue;

  private final List<Category> unranked = new ArrayList<>();

  /** Whether a category's summary grows with its rows. */
  private boolean keepsRows;

  private long rowCount;

  /** Which categories are shown. */
  enum Order {
    ALL_BY_KEY,
    GREATEST_KEYS,
    GREATEST_VALUES
  }

  /** What all summaries of one call share. */
  record Form(
      RowTest takes, int keyColumn, DataType keyType, DataType valueType, Order order, long most) {}

  private static final class Category {
    private final Object key;
    private final Summary summary;
    private long rowCount;

    /** These two are null when the summary has changed since they were read. */
    private @Nullable Object value;

    private @Nullable String text;

    Category(Object key, Summary summary) {
      this.key = key;
      this.summary = summary;
    }

    Object value() {
      if (value == null) {
        value = requireNonNull(summary.result());
      }
      return value;
    }
  }

  /** Rows can be removed only if the summaries are reversible. */
  Categories(Form form, Supplier<? extends Summary> fresh) {
    this.form = form;
    this.fresh = fresh;
  }

  @Override
  public void add(Table rows, int row) {
    if (form.takes().test(rows, row)) {
      change(Cells.key(rows.column(form.keyColumn()), row), 1).add(rows, row);
    }
  }

  @Override
  public void remove(Table rows, int row, boolean isOldest) {
    if (form.takes().test(rows, row)) {
      ((Reversible) change(Cells.key(rows.column(form.keyColumn()), row), -1))
          .remove(rows, row, isOldest);
    }
  }

  @Override
  public void merge(Summary later) {
    for (Category category : ((Categories) later).categories.values()) {
      change(category.key, category.rowCount).merge(category.summary);
    }
  }

  @Override
  public Object result() {
    Collection<Category> ordered =
        switch (form.order()) {
          case ALL_BY_KEY -> categories.values();
          case GREATEST_KEYS -> categories.descendingMap().values();
          case GREATEST_VALUES -> withGreatestValues();
        };
    StringJoiner text = new StringJoiner(",");
    Iterator<Category> rest = ordered.iterator();
    for (long shown = 0; shown < form.most() && rest.hasNext(); shown++) {
      Category category = rest.next();
      if (category.text == null) {
        category.text =
            Cells.text(category.key, form.keyType())
                + ":"
                + Cells.text(category.value(), form.valueType());
      }
      text.add(category.text);
    }
    return text.toString();
  }

  @Override
  public long bytes() {
    return CATEGORY_BYTES * categories.size() + (keepsRows ? ROW_BYTES * rowCount : 0);
  }

  private Collection<Category> withGreatestValues() {
    if (byValue == null) {
      byValue = new TreeSet<>(BY_VALUE);
      unranked.addAll(categories.values());
    }
    for (Category category : unranked) {
      if (category.rowCount > 0) {
        byValue.add(category);
      }
    }
    unranked.clear();
    return byValue.descendingSet();
  }

  /** The summary of a category that is about to gain or lose rows. */
  private Summary change(Object key, long rows) {
    Category category = categories.get(key);
    boolean isNew = category == null;
    if (category == null) {
      category = new Category(key, fresh.get());
      categories.put(key, category);
      keepsRows = category.summary instanceof SortedValues;
    }
    if (byValue != null && (isNew || (category.value != null && byValue.remove(category)))) {
      unranked.add(category);
    }
    category.value = null;
    category.text = null;
    category.rowCount += rows;
    rowCount += rows;
    if (category.rowCount == 0) {
      categories.remove(key);
    }
    return category.summary;
  }
}
