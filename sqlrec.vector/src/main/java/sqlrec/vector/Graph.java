package sqlrec.vector;

import io.github.jbellis.jvector.graph.GraphIndexBuilder;
import io.github.jbellis.jvector.graph.GraphSearcher;
import io.github.jbellis.jvector.graph.SearchResult;
import io.github.jbellis.jvector.graph.similarity.BuildScoreProvider;
import io.github.jbellis.jvector.graph.similarity.DefaultSearchScoreProvider;
import io.github.jbellis.jvector.graph.similarity.ScoreFunction.ExactScoreFunction;
import io.github.jbellis.jvector.graph.similarity.SearchScoreProvider;
import io.github.jbellis.jvector.vector.VectorizationProvider;
import io.github.jbellis.jvector.vector.types.VectorFloat;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;

/** JVector's graph over numbered vectors. One thread links them, while any others search. */
final class Graph {
  private static final DotProducts DOT = DotProducts.fastest();

  /** JVector would warn that its own arithmetic is slow, which is not used. */
  private static final Logger ARITHMETIC_LOG =
      Logger.getLogger(VectorizationProvider.class.getName());

  private static final int DEGREE = 32;
  private static final int BUILD_WIDTH = 80;
  private static final float OVERFLOW = 1.2f;
  private static final float DIVERSITY = 1.2f;
  private static final int KEPT_SEARCHERS = 16;

  static {
    ARITHMETIC_LOG.setLevel(Level.OFF);
  }

  private final Supplier<float[][]> vectors;
  private final double typicalLength;
  private final GraphIndexBuilder builder;
  private final Queue<GraphSearcher> idle = new ArrayBlockingQueue<>(KEPT_SEARCHERS);

  /** The lengths of the first {@code count} vectors set the scale of the scores. */
  Graph(Supplier<float[][]> vectors, int count) {
    this.vectors = vectors;
    float[][] first = vectors.get();
    typicalLength = Arrays.stream(first, 0, count).mapToDouble(Graph::length).average().orElse(0);
    // Only methods that are not called here would use the pools.
    ForkJoinPool unused = ForkJoinPool.commonPool();
    builder =
        new GraphIndexBuilder(
            new Scores(),
            first[0].length,
            DEGREE,
            BUILD_WIDTH,
            OVERFLOW,
            DIVERSITY,
            true,
            false,
            unused,
            unused);
  }

  void link(int id) {
    builder.addGraphNode(id, new DefaultSearchScoreProvider(similarityTo(id)));
  }

  /** About the best accepted vectors, found while keeping {@code width} candidates. */
  int[] nearest(float[] query, int count, int width, IntPredicate accepted) {
    return search(similarityTo(query, length(query)), count, width, accepted);
  }

  /** What a search for a linked vector would find if the graph did not have it. */
  int[] nearestOthers(int id, int count, int width) {
    ExactScoreFunction similarity = similarityTo(id);
    return search(
        other -> other == id ? 0 : similarity.similarityTo(other),
        count,
        width,
        other -> other != id);
  }

  private int[] search(ExactScoreFunction similarity, int count, int width, IntPredicate accepted) {
    GraphSearcher searcher = idle.poll();
    if (searcher == null) {
      searcher = new GraphSearcher(builder.getGraph());
      searcher.usePruning(false);
    }
    searcher.setView(new ReadAhead(builder.getGraph().getView(), vectors));
    SearchResult.NodeScore[] found =
        searcher
            .search(new DefaultSearchScoreProvider(similarity), count, width, 0, 0, accepted::test)
            .getNodes();
    idle.offer(searcher);
    return Arrays.stream(found).mapToInt(match -> match.node).toArray();
  }

  private ExactScoreFunction similarityTo(int id) {
    return similarityTo(vectors.get()[id], typicalLength);
  }

  /** JVector wants positive floats, so products are brought near 1 and mapped in their order. */
  private ExactScoreFunction similarityTo(float[] query, double queryLength) {
    double scale = 1 / Math.max(queryLength * typicalLength, Double.MIN_NORMAL);
    return id -> {
      double product = DOT.roughly(query, vectors.get()[id]) * scale;
      return (float) (product >= 0 ? 1 + product : 1 / (1 - product));
    };
  }

  private static double length(float[] vector) {
    return Math.sqrt(DOT.of(vector, vector));
  }

  private final class Scores implements BuildScoreProvider {
    @Override
    public boolean isExact() {
      return true;
    }

    @Override
    public SearchScoreProvider searchProviderFor(int id) {
      return new DefaultSearchScoreProvider(similarityTo(id));
    }

    @Override
    public SearchScoreProvider diversityProviderFor(int id) {
      return searchProviderFor(id);
    }

    @Override
    public SearchScoreProvider searchProviderFor(VectorFloat<?> vector) {
      throw new UnsupportedOperationException("vectors are linked by number");
    }

    @Override
    public VectorFloat<?> approximateCentroid() {
      throw new UnsupportedOperationException("no vector is ever unlinked");
    }
  }
}
