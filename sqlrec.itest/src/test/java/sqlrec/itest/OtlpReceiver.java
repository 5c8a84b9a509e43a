package sqlrec.itest;

import io.grpc.InsecureServerCredentials;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerCredentials;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.TlsServerCredentials;
import io.grpc.okhttp.OkHttpServerBuilder;
import io.grpc.stub.StreamObserver;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceResponse;
import io.opentelemetry.proto.collector.trace.v1.TraceServiceGrpc;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import sqlrec.testkit.server.Certificate;
import sqlrec.testkit.server.TestServer;

/** A gRPC server of OpenTelemetry's trace service, on loopback, which asks for a key. */
final class OtlpReceiver extends TraceServiceGrpc.TraceServiceImplBase
    implements ServerInterceptor, AutoCloseable {
  static final String KEY = "c2VjcmV0==";

  final List<ResourceSpans> received = new CopyOnWriteArrayList<>();
  volatile String wantedKey = KEY;
  private final String scheme;
  private final io.grpc.Server server;

  OtlpReceiver() throws IOException {
    this("http", InsecureServerCredentials.create());
  }

  OtlpReceiver(Certificate certificate) throws IOException {
    this(
        "https",
        TlsServerCredentials.create(certificate.file().toFile(), certificate.keyFile().toFile()));
  }

  private OtlpReceiver(String scheme, ServerCredentials credentials) throws IOException {
    this.scheme = scheme;
    server =
        OkHttpServerBuilder.forPort(new InetSocketAddress(TestServer.LOOPBACK, 0), credentials)
            .addService(this)
            .intercept(this)
            .build()
            .start();
  }

  /** Adds the settings that send spans here. */
  Shell receivingFrom(Shell shell) {
    return shell
        .with("SHUTDOWN_SECONDS", "60")
        .with("TRACE_ENDPOINT", scheme + "://" + TestServer.LOOPBACK + ":" + server.getPort())
        .with("TRACE_HEADERS", "tenant=shop,API-Key=" + KEY);
  }

  List<Span> spans() {
    return received.stream()
        .flatMap(resource -> resource.getScopeSpansList().stream())
        .flatMap(scope -> scope.getSpansList().stream())
        .toList();
  }

  List<Span> spansOf(String traceId) {
    return spans().stream()
        .filter(span -> HexFormat.of().formatHex(span.getTraceId().toByteArray()).equals(traceId))
        .toList();
  }

  @Override
  public void export(
      ExportTraceServiceRequest request, StreamObserver<ExportTraceServiceResponse> answer) {
    received.addAll(request.getResourceSpansList());
    answer.onNext(ExportTraceServiceResponse.getDefaultInstance());
    answer.onCompleted();
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    if (wantedKey.equals(
        headers.get(Metadata.Key.of("api-key", Metadata.ASCII_STRING_MARSHALLER)))) {
      return next.startCall(call, headers);
    }
    call.close(Status.UNAUTHENTICATED.withDescription("wrong key"), new Metadata());
    return new ServerCall.Listener<>() {};
  }

  @Override
  public void close() {
    var _ = server.shutdownNow();
  }
}
