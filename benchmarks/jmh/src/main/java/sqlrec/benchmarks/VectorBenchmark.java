package sqlrec.benchmarks;

import java.io.IOException;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.FloatVector;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;

/** One request that scores each candidate against a query vector, or picks a page by DPP. */
public class VectorBenchmark extends Timed {
  private static final int DIMENSIONS = 128;
  private static final int PAGE = 20;
  private static final double THETA = 0.5;
  private static final DataType VECTOR = DataType.array(DataType.FLOAT);

  @Param({"ip", "cosine", "dpp"})
  public String function;

  @Param({"300", "3000"})
  public int candidates;

  private EmbeddedEngine engine;
  private float[][] vectors;
  private double[] scores;
  private float[] taste;
  private Table items;
  private Table user;

  @Setup
  public void start() throws IOException {
    Random random = new Random(1);
    vectors = new float[candidates][];
    scores = random.doubles(candidates).toArray();
    TableBuilder rows =
        new TableBuilder(
            Schema.of(new Field("score", DataType.DOUBLE), new Field("vec", VECTOR)), candidates);
    for (int i = 0; i < candidates; i++) {
      vectors[i] = randomVector(random);
      rows.addRow(scores[i], new FloatVector(vectors[i]));
    }
    items = rows.build();
    taste = randomVector(random);
    user =
        new TableBuilder(Schema.of(new Field("taste", VECTOR)), 1)
            .addRow(new FloatVector(taste))
            .build();
    engine =
        EmbeddedEngine.serving(
            "DEFINE INPUT TABLE items (score DOUBLE, vec ARRAY<FLOAT>);"
                + "DEFINE INPUT TABLE viewer (taste ARRAY<FLOAT>);"
                + (function.equals("dpp")
                    ? "RETURN CALL dpp_diversity(items, 'vec', 'score', '%s', '%d')"
                        .formatted(THETA, PAGE)
                    : "RETURN SELECT %s(taste, vec) AS score FROM items JOIN viewer ON 1 = 1"
                        .formatted(function)));
  }

  @TearDown
  public void stop() throws IOException {
    engine.close();
  }

  @Benchmark
  public Table sql() throws InterruptedException {
    return engine.call(items, user);
  }

  @Benchmark
  @Fork(value = 1, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
  public Table sqlWithVectorApi() throws InterruptedException {
    return sql();
  }

  /** Gives the first column of the result. */
  @Benchmark
  public double[] plain() {
    if (function.equals("dpp")) {
      return plainDeterminant();
    }
    boolean scaled = function.equals("cosine");
    double tasteLength = Math.sqrt(dot(taste, taste));
    double[] results = new double[candidates];
    for (int i = 0; i < candidates; i++) {
      results[i] = dot(taste, vectors[i]);
      if (scaled) {
        results[i] /= tasteLength * Math.sqrt(dot(vectors[i], vectors[i]));
      }
    }
    return results;
  }

  /** The usual fast greedy algorithm, which updates every candidate after each pick. */
  private double[] plainDeterminant() {
    double[] lengths = new double[candidates];
    double[] qualities = new double[candidates];
    double[] gains = new double[candidates];
    for (int i = 0; i < candidates; i++) {
      lengths[i] = Math.sqrt(dot(vectors[i], vectors[i]));
      qualities[i] = Math.exp(scores[i] * THETA / (2 * (1 - THETA)));
      gains[i] = qualities[i] * qualities[i];
    }
    double[][] factors = new double[PAGE][candidates];
    double[] page = new double[PAGE];
    for (int place = 0; place < PAGE; place++) {
      int best = 0;
      for (int i = 1; i < candidates; i++) {
        best = gains[i] > gains[best] ? i : best;
      }
      page[place] = scores[best];
      double scale = Math.sqrt(gains[best]);
      for (int i = 0; i < candidates; i++) {
        double cosine = dot(vectors[best], vectors[i]) / (lengths[best] * lengths[i]);
        double rest = qualities[best] * qualities[i] * (1 + cosine) / 2;
        for (int earlier = 0; earlier < place; earlier++) {
          rest -= factors[earlier][best] * factors[earlier][i];
        }
        factors[place][i] = rest / scale;
        gains[i] -= factors[place][i] * factors[place][i];
      }
      gains[best] = Double.NEGATIVE_INFINITY;
    }
    return page;
  }

  private static double dot(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (double) a[i] * b[i];
    }
    return sum;
  }

  private static float[] randomVector(Random random) {
    float[] vector = new float[DIMENSIONS];
    for (int i = 0; i < vector.length; i++) {
      vector[i] = (float) random.nextGaussian();
    }
    return vector;
  }
}
