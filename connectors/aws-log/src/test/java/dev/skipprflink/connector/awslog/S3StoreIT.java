package dev.skipprflink.connector.awslog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.connector.aws.ObjectUpload;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Reclaimer;
import dev.skipprflink.job.log.Run;
import dev.skipprflink.job.log.SegmentNames;
import dev.skipprflink.job.log.store.BlobStore;
import dev.skipprflink.job.log.store.EntryStore;
import dev.skipprflink.job.log.store.LogBackEnd;
import dev.skipprflink.servers.FaultProxy;
import dev.skipprflink.servers.FaultProxy.Fault;
import dev.skipprflink.servers.ProxiedRequest;
import dev.skipprflink.servers.Servers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the log asks of S3, and how it takes S3's failures. */
class S3StoreIT {
  private static final byte[] LARGE = Places.randomBytes(2 * ObjectUpload.PART_BYTES + 1000);

  private final FaultProxy proxy = new FaultProxy(Servers.minio());
  private final String bucket = Servers.newBucket();
  private final LogBackEnd log = at(proxy.url(), bucket);

  @AfterEach
  void closeProxy() throws IOException {
    proxy.close();
  }

  @Test
  void aSmallSegmentTakesOnePutAndOneGet() throws IOException {
    byte[] content = Places.randomBytes(200_000);
    Places.upload(log.blobs(), "segments/a", content);
    readAsASegment("segments/a", content);

    assertThat(methods()).containsExactly("PUT", "GET");
    assertThat(Servers.keys(bucket, "")).containsExactly(Places.PREFIX + "/segments/a");
  }

  @Test
  void aLargeSegmentTakesFewRequestsAndEachFurtherTableOne() throws IOException {
    Places.upload(log.blobs(), "segments/a", LARGE);
    assertThat(methods()).containsExactly("POST", "PUT", "PUT", "PUT", "POST");

    readAsASegment("segments/a", LARGE);
    assertThat(methods()).containsExactly("GET", "GET", "GET", "GET");

    try (SeekableByteChannel in = log.blobs().open("segments/a")) {
      Places.assertReads(in, LARGE, 0, 8);
      Places.assertReads(in, LARGE, LARGE.length - 11, 11);
      Places.assertReads(in, LARGE, 5_000_000, 1000);
      assertThat(proxy.takeRequests())
          .extracting(request -> request.header("range"))
          .containsExactly("bytes=5000000-5000999");

      log.blobs().delete("segments/a");
      assertThatThrownBy(() -> in.position(9_000_000).read(ByteBuffer.allocate(1)))
          .isInstanceOf(NoSuchFileException.class);
    }
  }

  @Test
  void aLargeSegmentSurvivesTheLossOfEachReply() throws IOException {
    Set<String> seen = ConcurrentHashMap.newKeySet();
    proxy.inject(request -> seen.add(request.toString()) ? Fault.LOST_REPLY : Fault.NONE);
    Places.upload(log.blobs(), "segments/a", LARGE);

    AtomicInteger requests = new AtomicInteger();
    proxy.inject(request -> requests.incrementAndGet() % 3 == 0 ? Fault.NONE : Fault.CUT_REPLY);
    readAsASegment("segments/a", LARGE);
  }

  @Test
  void aRefusalThatIsCutShortMayPass() {
    proxy.inject(request -> Fault.CUT_REPLY);

    assertThatThrownBy(() -> log.blobs().get("pins/absent"))
        .hasCauseInstanceOf(TransientException.class);
  }

  @Test
  void anUploadThatIsClosedUnfinishedIsAborted() throws IOException {
    try (BlobStore.Upload upload = log.blobs().create("segments/a")) {
      upload.write(ByteBuffer.wrap(LARGE, 0, ObjectUpload.PART_BYTES + 1));
      assertThat(uploadsOf("segments/a")).isOne();
    }
    assertThat(uploadsOf("segments/a")).isZero();
    assertThat(Servers.keys(bucket, "")).isEmpty();
  }

  /** On moto, since MinIO lists no uploads by prefix. */
  @Test
  void aSweepAbortsTheUploadsOfFencedWritersOnly() throws IOException {
    S3LogLocation location = (S3LogLocation) at(Servers.moto(), bucket);
    location.folder().aws().s3().createBucket(request -> request.bucket(bucket));
    Log writer = Log.open(location);
    MultipartUpload.start(
        location.folder(), SegmentNames.fresh(writer.startEpoch(writer.nextRun())));
    String live = SegmentNames.fresh(writer.startEpoch(writer.nextRun()));
    MultipartUpload.start(location.folder(), live);

    new Reclaimer(writer, Clock.systemUTC()).sweep();

    assertThat(location.blobs().listUnfinished("segments"))
        .extracting(BlobStore.Unfinished::name)
        .containsExactly(live);
  }

  @Test
  void aPollIsTwoGetsAndAnAppendListsNothing() {
    Log writer = Log.open(log);
    Run run = writer.nextRun();
    writer.startEpoch(run);
    proxy.takeRequests();

    writer.refresh();
    writer.endRun(run);

    assertThat(proxy.takeRequests())
        .noneMatch(request -> request.target().contains("list-type"))
        .extracting(ProxiedRequest::method)
        .containsExactly("GET", "GET", "GET", "GET", "PUT", "GET");
  }

  @Test
  void aThousandSegmentsAreDeletedByOneRequestWithTheChecksumThatOldStoresAsk() throws IOException {
    log.blobs().deleteAll(IntStream.rangeClosed(0, 1000).mapToObj(n -> "segments/" + n).toList());

    assertThat(proxy.takeRequests())
        .allMatch(request -> !request.header("content-md5").isEmpty())
        .extracting(request -> request.bodyText().split("<Key>", -1).length - 1)
        .containsExactly(1000, 1);
  }

  @ParameterizedTest
  @CsvSource({"200, b", "400, a b", "501, a b"})
  void whatABulkDeleteLeavesIsDeletedAloneAndARefusalIsNamed(int status, String left)
      throws IOException {
    Set<String> deleted = ConcurrentHashMap.newKeySet();
    AtomicInteger statusOfOne = new AtomicInteger(204);
    String error = "<Error><Key>" + Places.PREFIX + "/segments/b</Key><Code>Refused</Code></Error>";
    byte[] reply =
        (status == 200 ? "<DeleteResult>" + error + "</DeleteResult>" : error).getBytes(UTF_8);
    HttpServer store =
        serve(
            exchange -> {
              if (exchange.getRequestMethod().equals("POST")) {
                exchange.sendResponseHeaders(status, reply.length);
                exchange.getResponseBody().write(reply);
              } else {
                deleted.add(exchange.getRequestURI().getPath().replaceFirst(".*/", ""));
                exchange.sendResponseHeaders(statusOfOne.get(), -1);
              }
            });
    try {
      BlobStore blobs = at(store).blobs();
      List<String> names = List.of("segments/a", "segments/b");

      blobs.deleteAll(names);

      assertThat(deleted).containsExactlyInAnyOrder(left.split(" ", -1));
      statusOfOne.set(403);
      assertThatThrownBy(() -> blobs.deleteAll(names))
          .hasMessageContaining("Allow s3:DeleteObject");
    } finally {
      store.stop(0);
    }
  }

  @Test
  void aWriteThatConflictsWithARivalsIsTriedAgain() throws IOException {
    AtomicInteger requests = new AtomicInteger();
    proxy.inject(request -> requests.incrementAndGet() <= 4 ? Fault.CONFLICT : Fault.NONE);

    assertThat(log.entries().putIfAbsent(2, new byte[1])).isTrue();
  }

  @Test
  void aMissingBucketOrPermissionIsNamedAndNotWorthARestart() {
    assertThatThrownBy(() -> Log.open(at(proxy.url(), "no-such-bucket")))
        .isExactlyInstanceOf(SkipprException.class)
        .hasMessageContainingAll("s3://no-such-bucket/_skippr", "the bucket does not exist");

    Log writer = Log.open(log);
    proxy.inject(request -> request.isWrite() ? Fault.DENIED : Fault.NONE);
    assertThatThrownBy(() -> writer.startEpoch(writer.nextRun()))
        .isExactlyInstanceOf(SkipprException.class)
        .hasMessageContaining("Allow s3:PutObject");
    assertThat(log.probe())
        .singleElement()
        .matches(check -> !check.ok() && check.message().contains("s3:PutObject"));

    proxy.inject(request -> Fault.UNAVAILABLE);
    assertThatThrownBy(writer::refresh)
        .isInstanceOf(TransientException.class)
        .hasMessageContaining("503");
  }

  @Test
  void aStoreThatIgnoresConditionsIsRefused() throws IOException {
    HttpServer agreeable = serve(exchange -> exchange.sendResponseHeaders(200, -1));
    try {
      EntryStore entries = at(agreeable).entries();
      assertThatThrownBy(() -> entries.putIfAbsent(1, new byte[1]))
          .hasMessageContainingAll("ignores If-None-Match", "store.type");
    } finally {
      agreeable.stop(0);
    }
  }

  private static HttpServer serve(HttpHandler answer) throws IOException {
    HttpServer store =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    store.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          answer.handle(exchange);
          exchange.close();
        });
    store.start();
    return store;
  }

  private LogBackEnd at(HttpServer store) {
    return at("http://127.0.0.1:" + store.getAddress().getPort(), bucket);
  }

  private static LogBackEnd at(String endpoint, String bucket) {
    return new Places(endpoint, Servers.dynalite()).bucket(bucket);
  }

  /** The header, the trailer, the index, and then the frames. */
  private void readAsASegment(String name, byte[] content) throws IOException {
    int index = content.length - 500;
    try (SeekableByteChannel in = log.blobs().open(name)) {
      Places.assertReads(in, content, 0, 8);
      Places.assertReads(in, content, content.length - 11, 11);
      Places.assertReads(in, content, index, 489);
      for (int frame = 8; frame < index; frame += 300_000) {
        Places.assertReads(in, content, frame, Math.min(300_000, index - frame));
      }
    }
  }

  private List<String> methods() {
    return proxy.takeRequests().stream().map(ProxiedRequest::method).toList();
  }

  private int uploadsOf(String name) {
    return Servers.s3()
        .listMultipartUploads(request -> request.bucket(bucket).prefix(Places.PREFIX + "/" + name))
        .uploads()
        .size();
  }
}
