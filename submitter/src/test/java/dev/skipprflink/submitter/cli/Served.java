package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skipprflink.connector.iceberg.local.LocalFileIO;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.iceberg.rest.RESTCatalog;

/** {@code skipprd serve} on a thread of the test's JVM, and the requests of a client. */
final class Served implements AutoCloseable {
  static final String TOKEN = "open-sesame-51c7";
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** A reply, which must have this status before its JSON is given. */
  record Answer(int status, String text) {
    JsonNode is(int expected) {
      assertThat(status).as(text).isEqualTo(expected);
      assertThat(text).doesNotContain("\"stack\"", "\\tat ", TOKEN);
      JsonNode json = InFolder.json(text);
      if (expected >= 400 && !text.isEmpty()) {
        assertThat(json.at("/error/code").asInt()).isEqualTo(expected);
        assertThat(json.at("/error/type").asText()).endsWith("Exception");
      }
      return json;
    }

    String refusal(int expected) {
      return is(expected).at("/error/message").asText();
    }
  }

  final String url;
  private final AtomicBoolean stopped = new AtomicBoolean();
  private final CompletableFuture<Outcome> outcome;

  Served(Path directory, Map<String, String> variables) throws IOException {
    Console console =
        new Console(directory)
            .export(variables)
            .export("SKIPPRLAKE_TOKEN", TOKEN + "\n")
            .signalledWhen(stopped::get);
    outcome =
        CompletableFuture.supplyAsync(
            () ->
                console.run(
                    "serve --rest-bind 127.0.0.1:0 --flight-bind 127.0.0.1:0 --ready-file run/ready.json"),
            task -> new Thread(task).start());
    Path ready = directory.resolve("run/ready.json");
    while (Files.notExists(ready)) {
      assertThat(outcome.getNow(null)).isNull();
      LockSupport.parkNanos(5_000_000);
    }
    url = InFolder.json(Files.readString(ready)).get("rest").asText();
  }

  /** The line is a method and a path below {@code /v1/}. */
  Answer ask(String line) {
    return ask(line, "");
  }

  /** In the body, single quotes stand for double ones. */
  Answer ask(String line, String body) {
    return askWith("Bearer " + TOKEN, line, body);
  }

  Answer askWith(String authorization, String line, String body) {
    String[] words = line.split(" ", 2);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + "/v1/" + words[1]))
            .method(words[0], HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
    if (!authorization.isEmpty()) {
      request.header("Authorization", authorization);
    }
    HttpResponse<String> response =
        HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    return new Answer(response.statusCode(), response.body());
  }

  /** Iceberg's own client, by default for files on a disk. */
  RESTCatalog client(Map<String, String> more) {
    Map<String, String> properties = new HashMap<>(more);
    properties.put("uri", url);
    properties.put("token", TOKEN);
    properties.putIfAbsent("io-impl", LocalFileIO.class.getName());
    RESTCatalog client = new RESTCatalog();
    client.initialize("served", properties);
    return client;
  }

  @Override
  public void close() {
    stopped.set(true);
    Outcome ended = outcome.join();
    assertThat(ended.exitCode()).as("%s", ended).isZero();
    assertThat(ended.out()).contains(url);
    assertThat(ended.err()).doesNotContain(TOKEN, "\tat ");
  }
}
