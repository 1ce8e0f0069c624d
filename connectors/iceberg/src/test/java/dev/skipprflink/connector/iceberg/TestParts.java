package dev.skipprflink.connector.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.decode.Decoder;
import dev.skipprflink.job.decode.Decoding;
import dev.skipprflink.job.decode.JsonLayout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.log.Log;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** Takes JSON Lines through the decoder and into a part, as delivery would. */
final class TestParts {
  private TestParts() {}

  /** Returns the part's receipt. */
  static String write(Destination destination, Log log, String table, String json) {
    List<RowBatch> batches = new ArrayList<>();
    byte[] bytes = json.getBytes(UTF_8);
    try (Decoder decoder =
        new Decoder(Decoding.plain(table, "bad"), log, Clock.systemUTC(), batches::add)) {
      decoder.decode(new Lines("test", "test", 0, bytes, bytes.length, JsonLayout.LINES));
      decoder.flush();
    }
    destination.prepare(table, log.schema(table));
    try (Destination.PartWriter writer = destination.openPart(table, log.schema(table))) {
      batches.forEach(writer::write);
      return writer.finish();
    } finally {
      batches.forEach(RowBatch::close);
    }
  }
}
