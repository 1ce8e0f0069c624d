package dev.skipprflink.connector.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ListenerTest {
  private static final Duration NEVER = Duration.ofHours(1);
  private static final String HEAD = "POST /in HTTP/1.1\nAuthorization: bearer dummy\n";

  private final BlockingQueue<Post> posts = new LinkedBlockingQueue<>();
  private final List<Wire> wires = new ArrayList<>();
  private Listener listener;

  @AfterEach
  void closeAll() throws IOException {
    for (Wire wire : wires) {
      wire.close();
    }
    if (listener != null) {
      listener.close();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      POST /other HTTP/1.1   | Authorization: Bearer dummy  | Accept: */*           | 404
      POST //host/in HTTP/1.1 | Authorization: Bearer dummy | Accept: */*           | 404
      POST /%zz HTTP/1.1     | Authorization: Bearer dummy  | Accept: */*           | 404
      GET /in HTTP/1.1       | Authorization: Bearer dummy  | Accept: */*           | 405
      POST /in HTTP/1.1      | Accept: */*                  | Content-Length: 5     | 401
      POST /in HTTP/1.1      | Authorization: Bearer dumm   | Content-Length: 5     | 401
      POST /in HTTP/1.1      | Authorization: Bearer DUMMY  | Content-Length: 5     | 401
      POST /in HTTP/1.1      | Authorization: Basic dummy   | Content-Length: 5     | 401
      POST /in?a=1 HTTP/1.1  | Authorization: Bearer dummy  | Content-Length: 11    | 413
      POST /in HTTP/1.1      | Authorization: Bearer dummy  | Content-Length: x     | 400
      POST /in HTTP/1.1      | Authorization: Bearer dummy  | Content-Encoding: br  | 415
      hello there you        | Authorization: Bearer dummy  | Accept: */*           | 400
      """)
  void refusesByTheHeadAlone(String line, String first, String second, int status)
      throws IOException {
    listen(10, 10, 10, NEVER, NEVER);
    Wire wire = connect().send(line + "\n" + first + "\n" + second + "\n\n");

    assertThat(wire.reply()).startsWith("HTTP/1.1 " + status).doesNotContain("dummy");
    assertThat(wire.reply()).isEmpty();
    assertThat(posts).isEmpty();
  }

  @Test
  void takesBodiesUpToTheLimitOnOneConnection() throws Exception {
    listen(10, 1, 10, NEVER, NEVER);
    Wire wire = connect();

    assertCommits(wire.post("0123456789"), "0123456789");
    wire.send(HEAD + "Expect: 100-continue\nTransfer-Encoding: chunked\n\n");
    assertThat(wire.reply()).startsWith("HTTP/1.1 100");
    assertCommits(wire.send("5\n01234\n5\nabcde\n0\n\n"), "01234abcde");

    wire.send(HEAD + "Transfer-Encoding: chunked\n\n5\n01234\n6\nabcdef\n");
    assertThat(wire.reply()).startsWith("HTTP/1.1 413").contains("max_body_bytes (10)");
  }

  @Test
  void shedsLoadPastTheBytesOrRequestsInFlight() throws Exception {
    listen(10, 2, 10, NEVER, NEVER);
    Wire first = connect().post("12345678");
    Post held = posts.take();

    assertThat(connect().post("123").reply()).startsWith("HTTP/1.1 429").contains("Retry-After: 1");
    connect().post("1");
    posts.take();
    assertThat(connect().post("1").reply()).startsWith("HTTP/1.1 429");

    held.reply().accept(Reply.COMMITTED);
    assertThat(first.reply()).startsWith("HTTP/1.1 200");
    assertCommits(first.post("123456789"), "123456789");
  }

  @Test
  void aSlowUploadGivesWayToOthers() throws Exception {
    listen(10, 10, 10, NEVER, Duration.ZERO);
    Wire slow = connect().send(HEAD + "Expect: 100-continue\nContent-Length: 10\n\n123456789");
    assertThat(slow.reply()).startsWith("HTTP/1.1 100");

    assertCommits(connect().post("abc"), "abc");
    assertThat(slow.reply()).startsWith("HTTP/1.1 429");
  }

  @Test
  void theOldestSilentConnectionGivesWayButNeverOneThatWaits() throws Exception {
    listen(10, 10, 2, NEVER, NEVER);
    Wire waiting = connect().post("1");
    Post held = posts.take();
    Wire silent = connect();

    assertCommits(connect().post("2"), "2");
    assertThat(silent.reply()).isEmpty();
    held.reply().accept(Reply.COMMITTED);
    assertThat(waiting.reply()).startsWith("HTTP/1.1 200");
  }

  @Test
  void stalledClientsAreDropped() throws Exception {
    listen(10, 10, 10, Duration.ofMillis(500), NEVER);
    Wire inBody = connect().send(HEAD + "Content-Length: 10\n\n123456789");
    Wire inHead = connect().send(HEAD);

    assertThat(inBody.reply()).startsWith("HTTP/1.1 408").contains("request_timeout_seconds");
    assertThat(inHead.reply()).isEmpty();
    assertCommits(connect().post("0123456789"), "0123456789");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Content-Length: 10\n\n12345", "Transfer-Encoding: chunked\n\n5\n12345\n"})
  void aCutBodyIsDroppedButAHalfClosedClientIsAnswered(String cut) throws Exception {
    listen(10, 10, 10, NEVER, NEVER);
    Wire gone = connect().send(HEAD + cut);
    gone.socket.shutdownOutput();
    assertThat(gone.reply()).isEmpty();

    Wire done = connect().post("0123456789");
    done.socket.shutdownOutput();
    assertCommits(done, "0123456789");
  }

  @Test
  void aRequestSentAheadOfAReplyIsNotTaken() throws Exception {
    listen(10, 10, 10, NEVER, NEVER);
    Wire wire = connect().send(HEAD + "Content-Length: 1\n\na" + HEAD + "Content-Length: 1\n\nb");

    assertCommits(wire, "a");
    assertThat(wire.reply()).isEmpty();
    assertThat(posts).isEmpty();
  }

  @Test
  void closingSendsTheRepliesGivenAnd503ToTheRest() throws Exception {
    listen(10, 10, 10, NEVER, NEVER);
    Wire waiting = connect().post("1");
    posts.take();
    Wire committed = connect().post("2");
    posts.take().reply().accept(Reply.COMMITTED);

    listener.close();
    listener = null;

    assertThat(committed.reply()).startsWith("HTTP/1.1 200");
    assertThat(waiting.reply()).startsWith("HTTP/1.1 503").contains("Retry-After");
  }

  @Test
  void aPortInUseIsNamed() {
    Limits limits = listen(10, 10, 10, NEVER, NEVER);
    ListenAddress taken = new ListenAddress("127.0.0.1", listener.port());

    assertThatThrownBy(
            () -> new Listener(taken, new Gate("/", Optional.empty(), limits), limits, posts::add))
        .isExactlyInstanceOf(SkipprException.class)
        .hasMessageContainingAll("Cannot listen on " + taken, "in use", "listen_address");
  }

  private void assertCommits(Wire wire, String body) throws Exception {
    Post post = posts.take();
    assertThat(post.body()).asString(UTF_8).isEqualTo(body);
    post.reply().accept(Reply.COMMITTED);
    assertThat(wire.reply()).startsWith("HTTP/1.1 200");
  }

  private Limits listen(int bytes, int requests, int connections, Duration timeout, Duration slow) {
    Limits limits = new Limits(bytes, bytes, requests, connections, timeout, slow);
    listener =
        new Listener(
            new ListenAddress("127.0.0.1", 0),
            new Gate("/in", Optional.of("dummy"), limits),
            limits,
            posts::add);
    return limits;
  }

  private Wire connect() throws IOException {
    Wire wire = new Wire(listener.port());
    wires.add(wire);
    return wire;
  }
}
