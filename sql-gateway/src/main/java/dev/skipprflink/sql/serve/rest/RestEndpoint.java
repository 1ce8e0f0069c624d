package dev.skipprflink.sql.serve.rest;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.skipprflink.sql.serve.BearerToken;
import dev.skipprflink.sql.serve.BindAddress;
import dev.skipprflink.sql.serve.ServedLake;
import dev.skipprflink.sql.serve.TlsFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Iceberg's REST catalog API over HTTP or HTTPS. Without the token, a request learns nothing. */
public final class RestEndpoint implements AutoCloseable {
  static final int MAX_BODY_BYTES = 8 << 20;
  private static final Logger LOG = LoggerFactory.getLogger(RestEndpoint.class);
  private static final long CLOSE_SECONDS = 5;
  private static final int PIECE_BYTES = 64 << 10;
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  static {
    // The server writes a reply's head and body apart, so each would wait 40 ms for an ACK.
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
  }

  private final BearerToken token;
  private final RestRoutes routes;
  private final ClientThreads threads;
  private final HttpServer server;
  private final String url;

  /** A request holds a permit while it is carried out and answered. A stop takes them all. */
  private final Semaphore answering = new Semaphore(ClientThreads.MAX_THREADS);

  /** Listens at once. */
  public RestEndpoint(
      ServedLake lake, BindAddress address, BearerToken token, Optional<TlsFiles> tls) {
    this(lake, address, token, tls, PATIENCE);
  }

  RestEndpoint(
      ServedLake lake,
      BindAddress address,
      BearerToken token,
      Optional<TlsFiles> tls,
      Duration patience) {
    this.token = token;
    this.routes = new RestRoutes(lake);
    try {
      server = listen(address, tls);
    } catch (IOException e) {
      throw address.cannotListen(e);
    }
    threads = new ClientThreads(patience);
    url = address.url(tls.isPresent() ? "https" : "http", server.getAddress().getPort());
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  /** With the port that is really bound. */
  public String url() {
    return url;
  }

  /** Requests under way get a few seconds to be answered, and new ones are turned away. */
  @Override
  public void close() {
    threads.close();
    try {
      if (!answering.tryAcquire(ClientThreads.MAX_THREADS, CLOSE_SECONDS, TimeUnit.SECONDS)) {
        LOG.warn(
            "Stopping with REST requests unanswered. A commit among them lands whole or not at all.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    server.stop(0);
  }

  private static HttpServer listen(BindAddress address, Optional<TlsFiles> tls) throws IOException {
    if (tls.isEmpty()) {
      return HttpServer.create(address.socket(), ClientThreads.MAX_THREADS);
    }
    HttpsConfigurator configurator = new HttpsConfigurator(tls.get().context());
    HttpsServer server = HttpsServer.create(address.socket(), ClientThreads.MAX_THREADS);
    server.setHttpsConfigurator(configurator);
    return server;
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (!token.admits(exchange.getRequestHeaders().getFirst("Authorization"))) {
        exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
        exchange.getResponseHeaders().set("Connection", "close");
        send(exchange, Reply.UNAUTHORIZED);
        return;
      }
      threads.renewPatience();
      byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
      if (body.length > MAX_BODY_BYTES) {
        // A client that is cut off while it sends would not get to read why.
        exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
        send(exchange, Reply.TOO_LARGE);
      } else if (answering.tryAcquire()) {
        try {
          send(exchange, threads.unhurried(() -> answer(exchange, body)));
        } finally {
          answering.release();
        }
      }
    }
  }

  private Reply answer(HttpExchange exchange, byte[] body) {
    try {
      return routes.answer(Request.of(exchange, body));
    } catch (RuntimeException | StackOverflowError e) {
      return Reply.of(e);
    }
  }

  private void send(HttpExchange exchange, Reply reply) throws IOException {
    byte[] body = reply.body();
    if (body.length == 0 || exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(reply.status(), -1);
      return;
    }
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(reply.status(), body.length);
    for (int sent = 0; sent < body.length; sent += PIECE_BYTES) {
      threads.renewPatience();
      exchange.getResponseBody().write(body, sent, Math.min(PIECE_BYTES, body.length - sent));
    }
    exchange.getResponseBody().flush();
  }
}
