package sqlrec.api.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ValuesTest {
  @Test
  void numbersAndNumericTextConvertExactly() {
    assertThat(Values.convert("9007199254740993", DataType.BIGINT)).isEqualTo(9007199254740993L);
    assertThat(Values.convert(" 7.0 ", DataType.INTEGER)).isEqualTo(7);
    assertThat(Values.convert(3L, DataType.FLOAT)).isEqualTo(3f);
    assertThat(Values.convert(1.005, DataType.decimal(4, 2))).isEqualTo(new BigDecimal("1.01"));
    assertThat(Values.convert(new BigDecimal("1E+3"), DataType.VARCHAR)).isEqualTo("1000");
  }

  @Test
  void nothingIsTruncatedOrWrapped() {
    assertThatThrownBy(() -> Values.convert(2.5, DataType.INTEGER))
        .hasMessage("cannot convert 2.5 to INTEGER: it has a fraction");
    assertThatThrownBy(() -> Values.convert(1L << 31, DataType.INTEGER))
        .hasMessageContaining("out of range");
    assertThatThrownBy(() -> Values.convert(0x1p63, DataType.BIGINT))
        .hasMessageContaining("out of range");
    assertThatThrownBy(() -> Values.convert(1e300, DataType.FLOAT))
        .hasMessageContaining("out of range");
    assertThatThrownBy(() -> Values.convert("99.999", DataType.decimal(4, 2)))
        .hasMessageContaining("out of range");
    assertThatThrownBy(() -> Values.convert("1d", DataType.DOUBLE))
        .hasMessage("cannot convert '1d' to DOUBLE");
    assertThatThrownBy(() -> Values.convert(Double.NaN, DataType.BIGINT))
        .hasMessage("cannot convert NaN to BIGINT");
  }

  @Test
  void hugeExponentsAreDecidedWithoutBeingWrittenOut() {
    assertThatThrownBy(() -> Values.convert("1e999999999", DataType.BIGINT))
        .hasMessageContaining("out of range");
    assertThatThrownBy(() -> Values.convert("1e999999999", DataType.decimal(9, 2)))
        .hasMessageContaining("out of range");
    assertThat(Values.convert("1e-999999999", DataType.decimal(9, 2)))
        .isEqualTo(new BigDecimal("0.00"));
  }

  @Test
  void timesAreReadAndWrittenInUtc() {
    assertThat(Values.convert("1970-01-02", DataType.DATE)).isEqualTo(1);
    assertThat(Values.convert("1970-01-01 00:00:01.5", DataType.TIMESTAMP)).isEqualTo(1500L);
    assertThat(Values.convert("1970-01-01T01:00:00+01:00", DataType.TIMESTAMP)).isEqualTo(0L);
    assertThat(Values.convert(-1L, DataType.TIMESTAMP, DataType.DATE)).isEqualTo(-1);
    assertThat(Values.text(-1L, DataType.TIMESTAMP)).isEqualTo("1969-12-31 23:59:59.999");
    assertThatThrownBy(() -> Values.convert("2023-02-29", DataType.DATE))
        .hasMessage("cannot convert '2023-02-29' to DATE");
  }

  @Test
  void floatArraysAreUnboxedUnlessTheyHoldNull() {
    DataType vector = DataType.array(DataType.FLOAT);
    assertThat(Values.convert(List.of(1, "0.5"), vector))
        .isInstanceOf(FloatVector.class)
        .isEqualTo(List.of(1f, 0.5f));
    assertThat(Values.convert(Arrays.asList(1, null), vector)).isEqualTo(Arrays.asList(1f, null));
  }
}
