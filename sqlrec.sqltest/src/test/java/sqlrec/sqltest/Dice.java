package sqlrec.sqltest;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Seeded choices. */
final class Dice {
  private final Random random;

  Dice(long seed) {
    // Neighbouring seeds would otherwise begin alike.
    random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  /** So many seeds, or {@code -Dsqltest.effort} times as many for a longer search. */
  static IntStream seeds(int count) {
    return IntStream.range(0, count * Integer.getInteger("sqltest.effort", 1));
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int cases) {
    return below(cases) == 0;
  }

  String pick(String... choices) {
    return choices[below(choices.length)];
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  @Nullable Object orNull(Object value) {
    return oneIn(6) ? null : value;
  }

  static <T> List<T> times(int count, Supplier<T> next) {
    return Stream.generate(next).limit(count).toList();
  }
}
