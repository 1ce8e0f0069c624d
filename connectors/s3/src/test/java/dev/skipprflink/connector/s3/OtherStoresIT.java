package dev.skipprflink.connector.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** Replies that neither MinIO nor moto gives, from a store that lists one object. */
class OtherStoresIT extends BucketFixture {
  private HttpServer store;
  private volatile String listedAs = "";
  private volatile int status = 200;
  private volatile String etag = "e1";
  private volatile String body = "{}\n";

  @BeforeEach
  void startStore() throws IOException {
    store = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    store.createContext(
        "/",
        exchange -> {
          boolean lists = String.valueOf(exchange.getRequestURI().getQuery()).contains("list-type");
          String listing =
              "<ListBucketResult><Contents><Key>a.json</Key><ETag>e1</ETag><Size>3</Size>"
                  + listedAs
                  + "</Contents></ListBucketResult>";
          byte[] reply = (lists ? listing : body).getBytes(UTF_8);
          exchange.getResponseHeaders().add("ETag", etag);
          exchange.sendResponseHeaders(lists ? 200 : status, reply.length);
          exchange.getResponseBody().write(reply);
          exchange.close();
        });
    store.start();
    endpoint = "http://127.0.0.1:" + store.getAddress().getPort();
  }

  @AfterEach
  void stopStore() {
    store.stop(0);
  }

  @Test
  void aStreamHasNoTimerThatWouldOutliveItsJob() throws IOException {
    Bucket client = new Bucket(aws(), bucket, anonymous);

    try (ResponseInputStream<GetObjectResponse> reply =
        client.get(client.list("", 1).get(0), 0, 3)) {
      assertThat(reply.hasTimeoutTask()).isFalse();
      assertThat(reply).hasContent("{}");
    }
  }

  @Test
  void anArchivedObjectIsReadOnceItIsRestored() {
    String archived = "<StorageClass>DEEP_ARCHIVE</StorageClass><RestoreStatus>";
    listedAs = archived + "<IsRestoreInProgress>true</IsRestoreInProgress></RestoreStatus>";
    assertThat(sync()).isEmpty();

    listedAs =
        archived + "<RestoreExpiryDate>2031-03-09T00:00:00Z</RestoreExpiryDate></RestoreStatus>";
    assertThat(sync()).containsExactly("{}");
  }

  @Test
  void anArchiveTierThatTheListingHidesIsOnlyAWarning() {
    status = 403;
    body = "<Error><Code>InvalidObjectState</Code></Error>";

    assertThat(source().backlog(logged)).hasValue(3);
    assertThat(sync()).isEmpty();
    assertThat(warnings).singleElement().asString().contains("a.json is archived");
  }

  @Test
  void anotherVersionIsNotReadEvenIfTheStoreIgnoresTheCondition() {
    etag = "e2";

    assertThat(sync()).isEmpty();
    assertThat(warnings).singleElement().asString().contains("deleted or replaced");
  }

  @Test
  void aStoreThatIgnoresARangeIsRefused() {
    Prefix prefix = prefix();

    assertThatThrownBy(() -> prefix.bucket().get(prefix.list().get(0), 1, 3))
        .hasMessageContaining("did not send the range");
  }
}
