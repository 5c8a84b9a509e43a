package sqlrec.api.table;

import java.util.AbstractList;
import java.util.RandomAccess;

/** An {@code ARRAY<FLOAT>} cell with no NULL element, held unboxed. */
public final class FloatVector extends AbstractList<Float> implements RandomAccess {
  private final float[] values;

  /** Takes the array over: the caller must not change it afterwards. */
  public FloatVector(float[] values) {
    this.values = values;
  }

  /** The backing array, to be read only. */
  public float[] values() {
    return values;
  }

  @Override
  public Float get(int index) {
    return values[index];
  }

  @Override
  public int size() {
    return values.length;
  }
}
