package sqlrec.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.api.table.Table;

/** A comparison is fair only if both sides do the same job. */
class BaselinesTest {
  @ParameterizedTest
  @ValueSource(strings = {"ip", "cosine", "dpp"})
  void vectorFunctionsAgreeWithTheirBaselines(String function) throws Exception {
    VectorBenchmark benchmark = new VectorBenchmark();
    benchmark.function = function;
    benchmark.candidates = 300;
    benchmark.start();
    Table result = benchmark.sql();
    benchmark.stop();
    assertThat(rowNumbers(result).mapToDouble(result.column(0)::getDouble).toArray())
        .containsExactly(benchmark.plain(), within(1e-10));
  }

  @Test
  void rulesFillThePageThatTheirBaselineDoes() throws Exception {
    RuleBenchmark benchmark = new RuleBenchmark();
    benchmark.candidates = 300;
    benchmark.start();
    Table result = benchmark.sql();
    benchmark.stop();
    assertThat(rowNumbers(result).map(row -> (int) result.column(0).getLong(row)).toArray())
        .isEqualTo(benchmark.plain());
  }

  @Test
  void jsonIsWrittenAndReadAsItsBaselinesDo() throws IOException {
    JsonBenchmark benchmark = new JsonBenchmark();
    benchmark.candidates = 300;
    benchmark.start();
    assertThat(benchmark.write()).isEqualTo(benchmark.writePlain());
    for (Table read : List.of(benchmark.readBody(), benchmark.readStored())) {
      assertThat(rowNumbers(read).mapToObj(row -> List.of(read.row(row))))
          .isEqualTo(
              benchmark.readPlain().stream()
                  .map(item -> List.of(item.id(), item.title(), item.channel(), item.score()))
                  .toList());
    }
  }

  private static IntStream rowNumbers(Table table) {
    return IntStream.range(0, table.rowCount());
  }
}
