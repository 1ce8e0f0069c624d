package dev.skipprflink.connector.iceberg.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.Environment;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.connector.aws.Aws;
import dev.skipprflink.connector.aws.ObjectUpload;
import dev.skipprflink.connector.iceberg.IcebergFailures;
import dev.skipprflink.connector.iceberg.parquet.Discardable;
import dev.skipprflink.job.connector.TaskEnvironment;
import dev.skipprflink.servers.FaultProxy;
import dev.skipprflink.servers.FaultProxy.Fault;
import dev.skipprflink.servers.ProxiedRequest;
import dev.skipprflink.servers.Servers;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

@Timeout(120)
class ObjectFileIOIT {
  private final String bucket = Servers.newBucket();
  private final String location = "s3://" + bucket + "/a b/ü%2F.parquet";
  private final FaultProxy s3 = new FaultProxy(Servers.minio());
  private final ObjectFileIO io =
      new ObjectFileIO(
          ObjectFileIO.through(
              Aws.of(TaskEnvironment.of(Environment.of(Servers.variables())))
                  .withS3Endpoint(s3.url(), true)),
          Map.of());

  @AfterEach
  void closeProxy() throws IOException {
    s3.close();
  }

  @Test
  void aSmallFileTakesOneRequestEachWay() throws IOException {
    byte[] content = write(100_000);
    InputFile file = io.newInputFile(location, content.length);

    assertReadsAnywhere(file, content);
    assertReadsAnywhere(file, content);

    assertThat(s3.takeRequests()).extracting(ProxiedRequest::method).containsExactly("PUT", "GET");
    io.deleteFiles(List.of(location));
    assertThat(Servers.keys(bucket, "")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, ObjectUpload.PART_BYTES, 3 * ObjectUpload.PART_BYTES + 1})
  void aFileOfAnySizeSurvivesTheLossOfEachFirstReply(int size) throws IOException {
    Set<String> seen = ConcurrentHashMap.newKeySet();
    s3.inject(
        request ->
            request.isWrite() && seen.add(request.toString()) ? Fault.LOST_REPLY : Fault.NONE);

    byte[] content = write(size);

    assertThat(
            Arrays.equals(
                Servers.s3()
                    .getObjectAsBytes(get -> get.bucket(bucket).key("a b/ü%2F.parquet"))
                    .asByteArrayUnsafe(),
                content))
        .isTrue();
  }

  @Test
  void aLargeFileReadsTheSameAcrossTheEdgeOfItsTailThoughRepliesBreakOff() throws IOException {
    byte[] content = write(1_100_000);
    Set<String> seen = ConcurrentHashMap.newKeySet();
    s3.inject(
        request ->
            request.method().equals("GET") && seen.size() < 2 && seen.add(request.header("range"))
                ? Fault.CUT_REPLY
                : Fault.NONE);

    assertReadsAnywhere(io.newInputFile(location), content);
    try (SeekableInputStream in = io.newInputFile(location).newStream()) {
      seen.clear();
      assertThat(Arrays.equals(in.readAllBytes(), content)).isTrue();
    }
  }

  @Test
  void aStreamHasNoTimerThatWouldOutliveItsJob() throws IOException {
    write(10);

    try (ResponseInputStream<GetObjectResponse> body =
        io.client().getObject(get -> get.bucket(bucket).key("a b/ü%2F.parquet"))) {
      assertThat(body.hasTimeoutTask()).isFalse();
      assertThat(body.readAllBytes()).hasSize(10);
    }
  }

  @Test
  void aMissingObjectIsNamed() {
    assertThatThrownBy(
            () -> IcebergFailures.attempt("read", () -> io.newInputFile(location, 10).newStream()))
        .isInstanceOf(TransientException.class)
        .hasMessageContaining(location + " does not exist");
  }

  @Test
  void anUploadThatFailsOrIsDiscardedLeavesNothing() throws IOException {
    s3.inject(request -> request.target().contains("partNumber=1") ? Fault.DENIED : Fault.NONE);
    assertThatThrownBy(
            () -> IcebergFailures.attempt("write", () -> write(3 * ObjectUpload.PART_BYTES + 1)))
        .hasMessageContaining("Allow s3:PutObject");

    try (PositionOutputStream out = io.newOutputFile(location).create()) {
      out.write(7);
      ((Discardable) out).discard();
    }

    assertThat(Servers.keys(bucket, "")).isEmpty();
    assertThat(s3.takeRequests())
        .anyMatch(
            request -> request.method().equals("DELETE") && request.target().contains("uploadId"));
  }

  private byte[] write(int size) throws IOException {
    Random random = new Random(size);
    byte[] content = new byte[size];
    random.nextBytes(content);
    try (PositionOutputStream out = io.newOutputFile(location).create()) {
      while (out.getPos() < size) {
        int at = (int) out.getPos();
        out.write(content[at]);
        out.write(
            content, at + 1, Math.min(size - at - 1, random.nextInt(1 << random.nextInt(23))));
      }
    }
    return content;
  }

  private static void assertReadsAnywhere(InputFile file, byte[] content) throws IOException {
    Random random = new Random(1);
    try (SeekableInputStream in = file.newStream()) {
      for (int i = 0; i < 20; i++) {
        int from = content.length - 1 - random.nextInt(Math.min(content.length, 200_000));
        int to = Math.min(content.length, from + 1 + random.nextInt(100_000));
        in.seek(from);
        assertThat(in.read()).isEqualTo(content[from] & 0xFF);
        assertThat(in.readNBytes(to - from - 1))
            .isEqualTo(Arrays.copyOfRange(content, from + 1, to));
      }
      in.seek(content.length);
      assertThat(in.read()).isEqualTo(-1);
    }
  }
}
