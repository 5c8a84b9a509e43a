package sqlrec.compiler.operator;

/**
 * The bytes of the batch that an operator made last. They stay held until it makes the next, since
 * a lone batch becomes a result without being measured again.
 */
public final class LatestBatch {
  private final QueryMemory memory;
  private long mark;
  private long bytes;

  public LatestBatch(QueryMemory memory) {
    this.memory = memory;
  }

  public void begin() {
    memory.release(bytes);
    mark = memory.working();
  }

  /** Call it before the batch is passed on. */
  public void end() {
    bytes = memory.working() - mark;
  }
}
