package sqlrec.api.connector;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/**
 * A connector's clients or pools, one for each address. A client is made when a table first uses
 * it, and closed with the last table that shares it. Safe for any thread.
 *
 * @param <A> all that tells clients apart, credentials included, with value equality
 */
public final class SharedClients<A, C> {
  private final Function<A, C> connect;
  private final Consumer<C> disconnect;
  private final Map<A, Share> shares = new HashMap<>();

  /** {@code connect} may block. It runs on a thread of its own, and again after a failure. */
  public SharedClients(Function<A, C> connect, Consumer<C> disconnect) {
    this.connect = connect;
    this.disconnect = disconnect;
  }

  /** Reaches nothing. The table closes its share once. */
  public synchronized Share share(A address) {
    Share share = shares.computeIfAbsent(address, Share::new);
    share.tables++;
    return share;
  }

  private synchronized boolean wasLast(Share share) {
    return --share.tables == 0 && shares.remove(share.address) != null;
  }

  /** A table's use of a client. */
  public final class Share implements AutoCloseable {
    private final A address;
    private int tables;
    private @Nullable CompletableFuture<C> client;

    private Share(A address) {
      this.address = address;
    }

    /** May block. Callers that arrive together wait for one attempt to connect. */
    public C client() {
      try {
        return connecting().get();
      } catch (ExecutionException e) {
        throw SqlRecException.from(e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new SqlRecException(ErrorCode.CANCELLED, "cancelled while connecting", e);
      }
    }

    @Override
    public void close() {
      if (wasLast(this)) {
        CompletableFuture<C> made = made();
        if (made != null && made.handle((_, failure) -> failure == null).join()) {
          disconnect.accept(made.join());
        }
      }
    }

    private synchronized CompletableFuture<C> connecting() {
      if (client == null || client.isCompletedExceptionally()) {
        client =
            CompletableFuture.supplyAsync(() -> connect.apply(address), Thread::startVirtualThread);
      }
      return client;
    }

    private synchronized @Nullable CompletableFuture<C> made() {
      return client;
    }
  }
}
