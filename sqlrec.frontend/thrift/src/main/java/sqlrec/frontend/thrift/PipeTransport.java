package sqlrec.frontend.thrift;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.transport.TEndpointTransport;
import org.apache.thrift.transport.TTransportException;

/** Libthrift's view of a pipe. What is read between two answers counts against the size limit. */
final class PipeTransport extends TEndpointTransport {
  private static final int ANSWER_BYTES = 512;

  private final Pipe pipe;
  private final ByteBuf answer = Unpooled.buffer(ANSWER_BYTES);

  PipeTransport(Pipe pipe, int messageBytes) throws TTransportException {
    super(new TConfiguration(messageBytes, messageBytes, TConfiguration.DEFAULT_RECURSION_DEPTH));
    this.pipe = pipe;
  }

  @Override
  public boolean isOpen() {
    return !pipe.closed().isDone();
  }

  @Override
  public void open() {}

  @Override
  public void close() {
    pipe.close();
  }

  @Override
  public int read(byte[] into, int offset, int length) throws TTransportException {
    try {
      int count = pipe.read(into, offset, length);
      countConsumedMessageBytes(count);
      return count;
    } catch (IOException e) {
      throw new TTransportException(TTransportException.END_OF_FILE, e);
    }
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    answer.writeBytes(bytes, offset, length);
  }

  @Override
  public void flush() throws TTransportException {
    try {
      pipe.write(answer.array(), answer.writerIndex());
    } catch (IOException e) {
      throw new TTransportException(TTransportException.NOT_OPEN, e);
    }
    answer.clear().capacity(ANSWER_BYTES);
    resetConsumedMessageSize(-1);
  }
}
