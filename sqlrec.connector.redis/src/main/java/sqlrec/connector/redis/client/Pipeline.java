package sqlrec.connector.redis.client;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.codec.json.Documents;

/**
 * Commands that are sent together and succeed or fail as one. Once it is handed to a {@link
 * Server}, only that server's event loop touches it until it completes.
 */
public final class Pipeline {
  private final List<Step> steps = new ArrayList<>(3);
  private final Output output = new Output();
  private final CompletableFuture<Reply> reply = new CompletableFuture<>();
  private @Nullable Documents values;
  private int[] ends = new int[4];
  private int groups;
  private int answered;
  private long startNanos;

  /** Adds a command, and gives its arguments to be filled in. */
  public CommandArgs<byte[], byte[]> add(CommandType type) {
    CommandArgs<byte[], byte[]> arguments = new CommandArgs<>(ByteArrayCodec.INSTANCE);
    steps.add(new Step(type, arguments));
    return arguments;
  }

  boolean isEmpty() {
    return steps.isEmpty();
  }

  CompletableFuture<Reply> reply() {
    return reply;
  }

  void startClock() {
    startNanos = System.nanoTime();
  }

  long nanosWaited() {
    return System.nanoTime() - startNanos;
  }

  void sendOn(StatefulRedisConnection<byte[], byte[]> connection) {
    for (int i = 0; i < steps.size(); i++) {
      connection.dispatch(steps.get(i));
    }
  }

  void fail(SqlRecException failure) {
    reply.completeExceptionally(failure);
  }

  void finish() {
    reply.complete(
        new Reply(values == null ? new Documents(0, 0) : values, Arrays.copyOf(ends, groups)));
  }

  private void endGroup() {
    if (groups == ends.length) {
      ends = Arrays.copyOf(ends, groups * 2);
    }
    ends[groups++] = values == null ? 0 : values.size();
  }

  /**
   * The strings that came back, in groups: one for each key of an {@code MGET}, which is empty if
   * the key is missing, and one for each other command.
   *
   * @param ends {@code ends[g]} is the number of values in groups 0 to g together
   */
  public record Reply(Documents values, int[] ends) {
    public int start(int group) {
      return group == 0 ? 0 : ends[group - 1];
    }

    public int groupOf(int value) {
      int group = 0;
      while (ends[group] <= value) {
        group++;
      }
      return group;
    }
  }

  /** Takes strings straight from the read buffer, with no object for each. */
  private final class Output extends CommandOutput<byte[], byte[], Void> {
    private static final int MOST_EXPECTED = 1024;

    private int expectedCount = 1;

    Output() {
      super(ByteArrayCodec.INSTANCE, null);
    }

    @Override
    public void multi(int count) {
      expectedCount = Math.clamp(count, 1, MOST_EXPECTED);
    }

    @Override
    public void set(@Nullable ByteBuffer value) {
      if (value != null) {
        if (values == null) {
          values =
              new Documents(
                  expectedCount, expectedCount * Math.min(value.remaining() + 8, MOST_EXPECTED));
        }
        values.add(value);
      }
      if (steps.get(answered).getType() == CommandType.MGET) {
        endGroup();
      }
    }

    @Override
    public void set(long count) {}

    @Override
    public void setSingle(ByteBuffer status) {}
  }

  /** One command. Replies come in the order of the steps. */
  private final class Step extends Command<byte[], byte[], Void> {
    Step(CommandType type, CommandArgs<byte[], byte[]> arguments) {
      super(type, Pipeline.this.output, arguments);
    }

    @Override
    public void complete() {
      super.complete();
      if (getType() != CommandType.MGET) {
        endGroup();
      }
      if (++answered < steps.size()) {
        return;
      }
      if (output.hasError()) {
        fail(new SqlRecException(ErrorCode.STORE, "Redis refused a command: " + output.getError()));
      } else {
        finish();
      }
    }

    @Override
    public boolean completeExceptionally(Throwable cause) {
      super.completeExceptionally(cause);
      fail(
          new SqlRecException(
              ErrorCode.STORE, "the connection to Redis was lost before it answered", cause));
      return true;
    }

    @Override
    public void cancel() {
      completeExceptionally(new CancellationException());
    }
  }
}
