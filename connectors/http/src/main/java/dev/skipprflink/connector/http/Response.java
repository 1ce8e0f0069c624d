package dev.skipprflink.connector.http;

import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.connector.PayloadChunks;
import dev.skipprflink.job.format.Payload;
import dev.skipprflink.job.format.ReadOptions;
import dev.skipprflink.job.io.IoFailures;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A successful response that has arrived whole. {@code name} hints at its format. */
record Response(Spool spool, BodyHeaders headers, String shownUrl, String name)
    implements Closeable {
  /** Hands on all the records, from this offset on, and returns the offset after them. */
  long read(
      String key, long offset, ReadOptions options, Map<String, String> note, Consumer<Chunk> out) {
    Payload payload = new Payload(shownUrl, headers.fileName(name), key, offset);
    try (PayloadChunks chunks =
        new PayloadChunks(
            Expansion.open(spool.read(), headers, Long.MAX_VALUE),
            payload,
            headers.applyTo(options),
            note)) {
      for (Optional<Chunk> chunk = chunks.next(); chunk.isPresent(); chunk = chunks.next()) {
        out.accept(chunk.get());
      }
      return chunks.end();
    } catch (IOException e) {
      throw IoFailures.cannot("read back the response of " + shownUrl, e);
    }
  }

  @Override
  public void close() {
    spool.close();
  }
}
