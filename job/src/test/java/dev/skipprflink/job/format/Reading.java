package dev.skipprflink.job.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.decode.RecordCursor;
import dev.skipprflink.job.decode.rules.Rejection;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.zip.GZIPOutputStream;

/** Reads bytes as a source would, and shows each record as text. */
final class Reading {
  static final Payload UNNAMED = new Payload("test:", "", "key", 0);

  /** The text is compact JSON, or the code of the deadletter after an exclamation mark. */
  record Seen(long offset, String text) {}

  private Reading() {}

  static ReadOptions options(String format, String encoding, String path) {
    Transform.Reshape reshape = new Transform.Reshape(path, false, Map.of(), false, false);
    return new ReadOptions(format, encoding, "", ReadOptions.DETECT, List.of(), "", "", reshape);
  }

  static List<String> texts(byte[] bytes, String name, ReadOptions options) throws IOException {
    Payload payload = new Payload("test:", name, "key", 0);
    return texts(all(Payloads.open(new ByteArrayInputStream(bytes), payload, options)));
  }

  static List<String> texts(List<Seen> seen) {
    return seen.stream().map(Seen::text).toList();
  }

  static List<Seen> all(PayloadReader reader) throws IOException {
    List<Seen> seen = new ArrayList<>();
    try (reader) {
      for (Optional<Lines> next = reader.next(); next.isPresent(); next = reader.next()) {
        seen.addAll(records(next.get()));
        assertThat(seen.isEmpty() ? -1 : seen.get(seen.size() - 1).offset())
            .isLessThan(reader.offset());
      }
    }
    assertThat(seen.stream().map(Seen::offset)).isSorted().doesNotHaveDuplicates();
    return seen;
  }

  static List<Seen> records(Lines lines) {
    List<Seen> seen = new ArrayList<>();
    RecordCursor cursor = lines.layout().open(lines, Transform.Reshape.NONE);
    while (cursor.next()) {
      String text;
      try {
        text = cursor.parse().toJson();
      } catch (Rejection rejection) {
        text = "!" + rejection.code();
      }
      seen.add(new Seen(cursor.raw().offset(), text));
    }
    return seen;
  }

  /** Gives a few bytes at a time, and never has more at hand. */
  static InputStream trickle(byte[] bytes, Random random) {
    ByteArrayInputStream in = new ByteArrayInputStream(bytes);
    return new BlockStream(in) {
      @Override
      public int read(byte[] into, int at, int room) {
        return in.read(into, at, Math.min(room, 1 + random.nextInt(12)));
      }
    };
  }

  static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (OutputStream zip = new GZIPOutputStream(out)) {
      zip.write(bytes);
    }
    return out.toByteArray();
  }

  static byte[] join(byte[] first, byte[] second) {
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }

  /** Single quotes stand for double ones. */
  static byte[] json(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }
}
