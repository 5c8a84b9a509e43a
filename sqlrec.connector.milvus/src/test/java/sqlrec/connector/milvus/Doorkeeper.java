package sqlrec.connector.milvus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.milvus.grpc.ConnectRequest;
import io.milvus.grpc.ConnectResponse;
import io.milvus.grpc.DescribeCollectionRequest;
import io.milvus.grpc.DescribeCollectionResponse;
import io.milvus.grpc.ListDatabasesRequest;
import io.milvus.grpc.ListDatabasesResponse;
import io.milvus.grpc.MilvusServiceGrpc;
import io.milvus.grpc.QueryRequest;
import io.milvus.grpc.QueryResults;
import io.milvus.shaded.io.grpc.ManagedChannel;
import io.milvus.shaded.io.grpc.Metadata;
import io.milvus.shaded.io.grpc.ServerCall;
import io.milvus.shaded.io.grpc.ServerCallHandler;
import io.milvus.shaded.io.grpc.ServerInterceptor;
import io.milvus.shaded.io.grpc.Status;
import io.milvus.shaded.io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.milvus.shaded.io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.milvus.shaded.io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicInteger;
import sqlrec.testkit.server.TestServer;

/** Stands before Milvus Lite, which takes anyone, and refuses reads as a full Milvus does. */
final class Doorkeeper extends MilvusServiceGrpc.MilvusServiceImplBase
    implements ServerInterceptor, AutoCloseable {
  private static final int RATE_LIMITED = 8;

  /** How many of the next queries meet a rate limit. */
  final AtomicInteger limitedQueries = new AtomicInteger();

  private final String token;
  private final ManagedChannel channel;
  private final MilvusServiceGrpc.MilvusServiceStub milvus;
  private final io.milvus.shaded.io.grpc.Server door;

  Doorkeeper(TestServer behind, String token) throws IOException {
    this.token = token;
    channel =
        NettyChannelBuilder.forAddress(TestServer.LOOPBACK, behind.port()).usePlaintext().build();
    milvus = MilvusServiceGrpc.newStub(channel);
    door =
        NettyServerBuilder.forAddress(new InetSocketAddress(TestServer.LOOPBACK, 0))
            .addService(this)
            .intercept(this)
            .build()
            .start();
  }

  String url() {
    return "http://" + TestServer.LOOPBACK + ":" + door.getPort();
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    String login = headers.get(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER));
    if (login != null && new String(Base64.getDecoder().decode(login), UTF_8).equals(token)) {
      return next.startCall(call, headers);
    }
    call.close(Status.UNAUTHENTICATED, new Metadata());
    return new ServerCall.Listener<>() {};
  }

  @Override
  public void connect(ConnectRequest request, StreamObserver<ConnectResponse> answer) {
    milvus.connect(request, answer);
  }

  @Override
  public void listDatabases(
      ListDatabasesRequest request, StreamObserver<ListDatabasesResponse> answer) {
    milvus.listDatabases(request, answer);
  }

  @Override
  public void describeCollection(
      DescribeCollectionRequest request, StreamObserver<DescribeCollectionResponse> answer) {
    milvus.describeCollection(request, answer);
  }

  @Override
  public void query(QueryRequest request, StreamObserver<QueryResults> answer) {
    if (limitedQueries.getAndUpdate(left -> Math.max(0, left - 1)) == 0) {
      milvus.query(request, answer);
      return;
    }
    answer.onNext(
        QueryResults.newBuilder()
            .setStatus(io.milvus.grpc.Status.newBuilder().setCode(RATE_LIMITED))
            .build());
    answer.onCompleted();
  }

  @Override
  public void close() {
    door.shutdownNow();
    channel.shutdownNow();
  }
}
