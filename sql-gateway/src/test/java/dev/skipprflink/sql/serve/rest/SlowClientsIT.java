package dev.skipprflink.sql.serve.rest;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.config.Environment;
import dev.skipprflink.config.SchemaPolicy;
import dev.skipprflink.config.Transform;
import dev.skipprflink.connector.iceberg.DuckdbSink;
import dev.skipprflink.connector.iceberg.TableSettings;
import dev.skipprflink.job.connector.Connector;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.PipelineId;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.connector.TaskEnvironment;
import dev.skipprflink.job.decode.Decoding;
import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.job.schema.TableNames;
import dev.skipprflink.sql.serve.BearerToken;
import dev.skipprflink.sql.serve.BindAddress;
import dev.skipprflink.sql.serve.ServedLake;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class SlowClientsIT {
  private static final String SIGNED = "Authorization: Bearer sesame\r\n";
  private static final String STALLED_BODY = "Content-Length: 99\r\n\r\n{";

  @TempDir Path directory;

  @Test
  void thoseWhoStallAreCutOff() throws IOException {
    try (RestEndpoint server = serve(Duration.ofMillis(200));
        Socket inHead = send(server, "GET /v1/con");
        Socket inBody = send(server, "POST /v1/namespaces HTTP/1.1\r\n" + SIGNED + STALLED_BODY);
        Socket unknown = send(server, "POST /v1/namespaces HTTP/1.1\r\n" + STALLED_BODY)) {
      assertThat(received(inHead)).isEmpty();
      assertThat(received(inBody)).isEmpty();
      assertThat(received(unknown)).matches("(?s)(HTTP/1.1 401.*)?");
    }
  }

  @Test
  void theyKeepNoOtherWaiting() throws IOException {
    List<Socket> stalled = new ArrayList<>();
    try (RestEndpoint server = serve(Duration.ofHours(1))) {
      for (int client = 0; client < 50; client++) {
        stalled.add(send(server, "GET /v1/con"));
      }
      try (Socket unknown = send(server, "POST /v1/namespaces HTTP/1.1\r\n" + STALLED_BODY)) {
        assertThat(unknown.getInputStream().readNBytes(12))
            .asString(US_ASCII)
            .isEqualTo("HTTP/1.1 401");
      }
      try (Socket prompt =
          send(server, "GET /v1/namespaces HTTP/1.1\r\nConnection: close\r\n" + SIGNED + "\r\n")) {
        assertThat(received(prompt)).startsWith("HTTP/1.1 200").contains("[[\"raw\"]]");
      }
    }
    for (Socket socket : stalled) {
      try (socket) {
        assertThat(received(socket)).as("a stop does not wait for them").isEmpty();
      }
    }
  }

  private RestEndpoint serve(Duration patience) {
    PipelineId id = new PipelineId("test", "parcels");
    Environment environment = Environment.of(Map.of("TOKEN", "sesame"));
    Destination sink =
        new DuckdbSink()
            .destination(
                new DuckdbSink.Settings("lake", "raw", TableSettings.DEFAULT),
                new Connector.Context(
                    id,
                    directory,
                    Optional.empty(),
                    Duration.ZERO,
                    Transform.NONE,
                    TaskEnvironment.of(environment)));
    Pipeline pipeline =
        new Pipeline(
            id,
            DiskLogLocation.of(directory.resolve("data"), id.workspace(), id.name()),
            null,
            new Routes(id.name(), Optional.of(sink), Optional.empty()),
            new Pipeline.Buffer(1, Duration.ZERO),
            new Decoding(
                id.name(), TableNames.deadletters(id.name()), Transform.NONE, SchemaPolicy.DEFAULT),
            null);
    return new RestEndpoint(
        ServedLake.of(List.of(pipeline)),
        BindAddress.parse("--rest-bind", "127.0.0.1:0"),
        BearerToken.from(environment, "TOKEN"),
        Optional.empty(),
        patience);
  }

  private static Socket send(RestEndpoint server, String text) throws IOException {
    Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort());
    socket.setSoTimeout(30_000);
    socket.getOutputStream().write(text.getBytes(US_ASCII));
    return socket;
  }

  /** All that comes until the server closes the connection, or resets it. */
  private static String received(Socket socket) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      socket.getInputStream().transferTo(bytes);
    } catch (SocketException reset) {
      return bytes.toString(US_ASCII);
    }
    return bytes.toString(US_ASCII);
  }
}
