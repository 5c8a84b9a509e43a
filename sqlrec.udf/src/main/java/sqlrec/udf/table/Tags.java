package sqlrec.udf.table;

import static java.util.Objects.requireNonNull;
import static sqlrec.api.table.DataType.VARCHAR;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;

/**
 * A column whose cells are one tag, an array of tags or NULL, with each distinct tag numbered. A
 * row is read only when first asked for, since picking a page seldom looks at more than the first
 * few.
 */
public final class Tags {
  private static final int[] NONE = {};
  private static final int EXPECTED_TAGS = 24;

  private final Column column;
  private final DataType tagType;
  private final KeyIndex vocabulary;
  private final int[] @Nullable [] rows;

  public Tags(Column column) {
    this.column = column;
    tagType = column.type().kind() == TypeKind.ARRAY ? column.type().element() : column.type();
    vocabulary = new KeyIndex(tagType, tagType, EXPECTED_TAGS);
    rows = new int[column.size()][];
  }

  /** How many distinct tags the rows read so far have. */
  public int count() {
    return vocabulary.size();
  }

  /** The number of the tag with this text, or {@link KeyIndex#ABSENT} if no tag can have it. */
  public int numberOf(String text) {
    if (!tagType.kind().isInteger()) {
      return vocabulary.add(text, VARCHAR);
    }
    try {
      long number = Long.parseLong(text);
      return Long.toString(number).equals(text) ? vocabulary.add(number, tagType) : KeyIndex.ABSENT;
    } catch (NumberFormatException notAnInteger) {
      return KeyIndex.ABSENT;
    }
  }

  /** The numbers of a row's tags, one for each element that is not NULL. */
  public int[] of(int row) {
    int[] tags = rows[row];
    if (tags == null) {
      tags = read(row);
      rows[row] = tags;
    }
    return tags;
  }

  private int[] read(int row) {
    if (column.isNull(row)) {
      return NONE;
    }
    if (column.type().kind() != TypeKind.ARRAY) {
      return new int[] {vocabulary.add(column, row)};
    }
    List<?> elements = (List<?>) requireNonNull(column.getObject(row));
    int[] tags = new int[elements.size()];
    int count = 0;
    for (int i = 0; i < tags.length; i++) {
      Object element = elements.get(i);
      if (element != null) {
        tags[count++] = vocabulary.add(element, tagType);
      }
    }
    return count == tags.length ? tags : Arrays.copyOf(tags, count);
  }
}
