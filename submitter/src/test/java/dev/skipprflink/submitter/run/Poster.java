package dev.skipprflink.submitter.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/** A client of an {@code HttpServer} source, and a free port for that source. */
public final class Poster {
  public static final String TOKEN = "hush-token";
  public static final int NO_ANSWER = 0;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String address;

  public Poster() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + free.getLocalPort();
    }
  }

  public String address() {
    return address;
  }

  /** Waits until the server refuses an empty body, unless the sync has ended. */
  public void awaitServer(CompletableFuture<?> sync) throws InterruptedException {
    TestPipeline.await(() -> sync.isDone() || post("") == 400);
    assertThat(sync).isNotDone();
  }

  /** The status of the answer. */
  public int post(String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + address + "/events"))
            .header("Authorization", "Bearer " + TOKEN)
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    try {
      return client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    } catch (IOException e) {
      return NO_ANSWER;
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
