package dev.skipprflink.connector.http;

import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.connector.PayloadChunks;
import dev.skipprflink.job.connector.SerialSource;
import dev.skipprflink.job.decode.BrokenLayout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.format.Payload;
import dev.skipprflink.job.format.ReadOptions;
import dev.skipprflink.job.io.IoFailures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads each body to its end before any of it is handed on, so a request lands whole or not at all.
 */
final class PostParser {
  private static final Logger LOG = LoggerFactory.getLogger(PostParser.class);

  /**
   * Records can be larger than their body: text in another encoding a little, Parquet without
   * limit.
   */
  private static final int RECORD_BYTES_PER_BODY_BYTE = 4;

  /** Either chunks, perhaps none, or a refusal. */
  record Parsed(List<Chunk> chunks, Optional<Reply> refusal) {
    static Parsed refused(Reply reply) {
      return new Parsed(List.of(), Optional.of(reply));
    }
  }

  private final String uri;
  private final String key;
  private final ReadOptions options;
  private final Limits limits;
  private long offset;

  PostParser(String uri, SerialSource.Start start, ReadOptions options, Limits limits) {
    this.uri = uri;
    this.key = start.key();
    this.offset = start.offset();
    this.options = options;
    this.limits = limits;
  }

  Parsed parse(Post post) {
    try (InputStream in =
        Expansion.open(new ByteArrayInputStream(post.body()), post.headers(), limits.bodyBytes())) {
      byte[] plain = in.readAllBytes();
      return plain.length == 0 ? Parsed.refused(Reply.EMPTY) : split(plain, post.headers());
    } catch (Expansion.TooLargeException e) {
      return Parsed.refused(Reply.tooLarge(limits));
    } catch (IOException e) {
      return Parsed.refused(
          Reply.bad("The body cannot be unpacked. " + IoFailures.reason(e) + "."));
    } catch (TransientException ours) {
      throw ours;
    } catch (RuntimeException e) {
      LOG.info(
          "A request could not be read", e); // One sender's body must not stop the job for all.
      return Parsed.refused(
          Reply.bad("The body cannot be read; the pipeline's log file says why."));
    }
  }

  private Parsed split(byte[] plain, BodyHeaders headers) throws IOException {
    Payload payload = new Payload(uri, headers.fileName(""), key, offset);
    List<Chunk> chunks = new ArrayList<>();
    long room = (long) RECORD_BYTES_PER_BODY_BYTE * limits.bodyBytes();
    try (PayloadChunks read =
        new PayloadChunks(
            new ByteArrayInputStream(plain), payload, headers.applyTo(options), Map.of())) {
      for (Optional<Chunk> chunk = read.next(); chunk.isPresent(); chunk = read.next()) {
        Lines lines = chunk.get().lines();
        if (lines.length() == 0 && lines.layout() instanceof BrokenLayout broken) {
          return Parsed.refused(
              Reply.bad(broken.reason())); // Its deadletter would keep none of it.
        }
        room -= lines.length();
        if (room < 0) {
          return Parsed.refused(Reply.tooLarge(limits));
        }
        chunks.add(chunk.get());
      }
      offset = read.end();
    }
    return new Parsed(chunks, Optional.empty());
  }
}
