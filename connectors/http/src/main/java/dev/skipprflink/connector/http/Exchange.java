package dev.skipprflink.connector.http;

import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.shaded.netty4.io.netty.buffer.ByteBufUtil;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.SimpleChannelInboundHandler;
import org.apache.flink.shaded.netty4.io.netty.channel.socket.ChannelInputShutdownEvent;
import org.apache.flink.shaded.netty4.io.netty.channel.socket.DuplexChannel;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.DefaultFullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.FullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpContent;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpObject;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpUtil;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpVersion;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.LastHttpContent;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection, and its requests in turn. All of it runs on the server's thread. */
@SuppressWarnings("FutureReturnValueIgnored") // A connection that fails is closed.
final class Exchange extends SimpleChannelInboundHandler<HttpObject> {
  private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);

  /** Closing on a client that still sends would reset the connection, and hide the reply. */
  private static final Duration LINGER = Duration.ofSeconds(5);

  private enum State {
    IDLE,
    UPLOADING,
    WAITING,
    CLOSING
  }

  private final DuplexChannel channel;
  private final Gate gate;
  private final Traffic traffic;
  private final Limits limits;
  private final Consumer<Post> accepted;
  private State state = State.IDLE;
  private long sinceNanos;
  private Future<?> timeout = CompletableFuture.completedFuture(null);
  private BodyHeaders headers;
  private ByteArrayOutputStream body;
  private int heldBytes;
  private boolean keepAlive;

  Exchange(
      DuplexChannel channel, Gate gate, Traffic traffic, Limits limits, Consumer<Post> accepted) {
    this.channel = channel;
    this.gate = gate;
    this.traffic = traffic;
    this.limits = limits;
    this.accepted = accepted;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    enter(State.IDLE);
    traffic.opened(this);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
    if (part instanceof HttpRequest head) {
      if (state == State.IDLE) {
        begin(head);
      } else {
        keepAlive =
            false; // It did not wait for its reply. Closing tells it to send this one again.
      }
    }
    if (part instanceof HttpContent content && state == State.UPLOADING) {
      receive(content);
    }
  }

  private void begin(HttpRequest head) {
    Optional<Reply> refusal = gate.refusal(head);
    if (refusal.isPresent()) {
      refuse(refusal.get());
      return;
    }
    keepAlive = HttpUtil.isKeepAlive(head) && head.protocolVersion().equals(HttpVersion.HTTP_1_1);
    headers = Gate.bodyHeaders(head);
    body = new ByteArrayOutputStream();
    enter(State.UPLOADING);
    if (HttpUtil.is100ContinueExpected(head)) {
      channel.writeAndFlush(
          new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
    }
  }

  private void receive(HttpContent content) {
    int bytes = content.content().readableBytes();
    if (content.decoderResult().isFailure()) {
      refuse(Reply.MALFORMED);
    } else if (bytes > limits.bodyBytes() - heldBytes) {
      refuse(Reply.tooLarge(limits));
    } else if (!traffic.hold(this, bytes)) {
      refuse(Reply.BUSY);
    } else {
      heldBytes += bytes;
      body.writeBytes(ByteBufUtil.getBytes(content.content()));
      if (content instanceof LastHttpContent) {
        handOn();
      }
    }
  }

  private void handOn() {
    if (!traffic.beginWaiting(this)) {
      answer(Reply.BUSY);
      return;
    }
    Post post =
        new Post(
            body.toByteArray(),
            headers,
            reply -> channel.eventLoop().execute(() -> confirm(reply)));
    body = null;
    timeout.cancel(false);
    state = State.WAITING;
    accepted.accept(post);
  }

  private void confirm(Reply reply) {
    if (state == State.WAITING) {
      traffic.endWaiting(this);
      answer(reply);
    }
  }

  boolean isUploadingFor(Duration time) {
    return state == State.UPLOADING && System.nanoTime() - sinceNanos >= time.toNanos();
  }

  /** Answers before the request's end, so the connection cannot be used again. */
  void refuse(Reply reply) {
    keepAlive = false;
    answer(reply);
  }

  /** The server is going away. */
  void stop() {
    if (state == State.WAITING || state == State.UPLOADING) {
      refuse(Reply.STOPPED);
    }
    hangUp();
  }

  void hangUp() {
    letGo();
    state = State.CLOSING;
    channel.close();
  }

  private void answer(Reply reply) {
    letGo();
    if (!channel.isActive() || !channel.isWritable()) {
      hangUp(); // It has gone, or does not read its replies.
      return;
    }
    FullHttpResponse response = reply.toResponse();
    HttpUtil.setKeepAlive(response, keepAlive);
    enter(keepAlive ? State.IDLE : State.CLOSING);
    channel
        .writeAndFlush(response)
        .addListener(
            written -> {
              if (channel.isInputShutdown()) {
                hangUp();
              } else if (state == State.CLOSING) {
                channel.shutdownOutput();
              }
            });
  }

  private void letGo() {
    traffic.release(heldBytes);
    heldBytes = 0;
    body = null;
    timeout.cancel(false);
  }

  /** Gives the client its turn, for a limited time. */
  private void enter(State next) {
    state = next;
    sinceNanos = System.nanoTime();
    traffic.beganSending(this);
    timeout.cancel(false);
    Runnable expiry = next == State.UPLOADING ? () -> refuse(Reply.TOO_SLOW) : this::hangUp;
    Duration allowed = next == State.CLOSING ? LINGER : limits.requestTimeout();
    timeout = channel.eventLoop().schedule(expiry, allowed.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** A client that has only closed its own side still gets its reply. */
  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent && state != State.WAITING) {
      hangUp();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    if (state != State.WAITING) { // A waiting body takes memory until it is committed.
      hangUp();
    }
    traffic.closed(this);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("A connection failed: {}", cause.getClass().getName());
    channel.close();
  }
}
