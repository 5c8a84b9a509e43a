package sqlrec.vector;

import io.github.jbellis.jvector.graph.ImmutableGraphIndex;
import io.github.jbellis.jvector.graph.NodesIterator;
import io.github.jbellis.jvector.graph.similarity.ScoreFunction;
import io.github.jbellis.jvector.util.Bits;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * One search's view of a graph. A search mostly waits for memory, so this reads a little of all of
 * a node's new neighbours before it scores any, and the processor fetches them together.
 */
final class ReadAhead implements ImmutableGraphIndex.View {
  private static final int FLOATS_IN_CACHE_LINE = 16;

  /** The processor reads on by itself in a longer vector. */
  private static final int MOST_FLOATS = 128;

  private final ImmutableGraphIndex.View graph;
  private final Supplier<float[][]> vectors;
  private int[] fresh = new int[64];

  @SuppressWarnings("UnusedVariable") // Or the compiler would leave the reads out.
  private int touched;

  ReadAhead(ImmutableGraphIndex.View graph, Supplier<float[][]> vectors) {
    this.graph = graph;
    this.vectors = vectors;
  }

  @Override
  public void processNeighbors(
      int level,
      int node,
      ScoreFunction scores,
      ImmutableGraphIndex.IntMarker visited,
      ImmutableGraphIndex.NeighborProcessor processor) {
    int count = 0;
    for (NodesIterator all = graph.getNeighborsIterator(level, node); all.hasNext(); ) {
      int neighbour = all.nextInt();
      if (visited.mark(neighbour)) {
        fresh = count == fresh.length ? Arrays.copyOf(fresh, 2 * count) : fresh;
        fresh[count++] = neighbour;
      }
    }
    touch(count);
    for (int i = 0; i < count; i++) {
      processor.process(fresh[i], scores.similarityTo(fresh[i]));
    }
  }

  @Override
  public NodesIterator getNeighborsIterator(int level, int node) {
    return graph.getNeighborsIterator(level, node);
  }

  @Override
  public int size() {
    return graph.size();
  }

  @Override
  public ImmutableGraphIndex.NodeAtLevel entryNode() {
    return graph.entryNode();
  }

  @Override
  public Bits liveNodes() {
    return graph.liveNodes();
  }

  @Override
  public int getIdUpperBound() {
    return graph.getIdUpperBound();
  }

  @Override
  public boolean contains(int level, int node) {
    return graph.contains(level, node);
  }

  @Override
  public void close() throws IOException {
    graph.close();
  }

  private void touch(int count) {
    float[][] all = vectors.get();
    int last = Math.min(all[0].length, MOST_FLOATS) - 1;
    int bits = 0;
    for (int at = 0; at < last + FLOATS_IN_CACHE_LINE; at += FLOATS_IN_CACHE_LINE) {
      for (int i = 0; i < count; i++) {
        bits ^= Float.floatToRawIntBits(all[fresh[i]][Math.min(at, last)]);
      }
    }
    touched = bits;
  }
}
