package dev.skipprflink.connector.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.connector.SerialSource;
import dev.skipprflink.job.decode.BrokenLayout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.decode.RecordCursor;
import dev.skipprflink.job.format.ReadOptions;
import dev.skipprflink.job.log.Position;
import dev.skipprflink.job.log.Span;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PostParserTest {
  private static final int LIMIT = 1000;
  private static final String TWO = "{\"n\":\"é\"}\n{\"n\":\"ß\"}";

  private final PostParser parser =
      new PostParser(
          "http://here/",
          new SerialSource.Start("http_server", 9, Map.of(), false),
          ReadOptions.DEFAULT,
          Limits.of(LIMIT, Duration.ZERO));

  static Stream<Arguments> bodies() throws IOException {
    return Stream.of(
        Arguments.of(bytes(TWO), "application/x-www-form-urlencoded", ""),
        Arguments.of(
            bytes("[\n {\"n\":\"é\"},\n {\"n\":\"ß\"}\n]"), "application/json", "identity"),
        Arguments.of(bytes("\uFEFF" + TWO), "text/csv", ""),
        Arguments.of(bytes(TWO), "application/json; charset=ISO-8859-1", "gzip"),
        Arguments.of(bytes(TWO), "text/plain; charset=nonsense", "UTF-8"),
        Arguments.of(TWO.getBytes(StandardCharsets.ISO_8859_1), "application/json", ""),
        Arguments.of(TWO.getBytes(StandardCharsets.UTF_16), "application/json; charset=utf-16", ""),
        Arguments.of(
            TWO.getBytes(StandardCharsets.UTF_16LE), "application/json; charset=utf-16", ""),
        Arguments.of(bytes(TWO), "application/json; charset=utf-16", ""),
        Arguments.of(
            "n\r\né\r\nß\r\n".getBytes(Charset.forName("IBM850")),
            "Text/CSV; Charset=\"IBM850\"",
            ""),
        Arguments.of(Bodies.gzip(bytes(TWO)), "", ""),
        Arguments.of(Bodies.gzip(Bodies.zstd(bytes(TWO))), "", "GZIP"),
        Arguments.of(Bodies.deflate(bytes(TWO)), "", "deflate"));
  }

  @ParameterizedTest
  @MethodSource("bodies")
  void headersAreOnlyHints(byte[] body, String type, String encoding) {
    List<Chunk> chunks = new ArrayList<>(parse(body, type, encoding).chunks());
    chunks.addAll(parse(body, type, encoding).chunks());

    List<Lines> records = records(chunks);
    assertThat(records)
        .extracting(
            record ->
                new String(record.bytes(), 0, record.length(), UTF_8)
                    .replaceAll("[{}\":n\\s\\uFEFF]", ""))
        .containsExactly("é", "ß", "é", "ß");
    assertThat(records).extracting(Lines::offset).isSorted().doesNotHaveDuplicates();
    assertThat(chunks.stream().map(Chunk::position).reduce(Position::merge).orElseThrow().spans())
        .extracting(Span::from)
        .containsExactly(9L);
  }

  @Test
  void theLimitHoldsForWhatEachArchiveExpandsTo() throws IOException {
    byte[] atLimit = bytes("{\"n\":1}" + " ".repeat(LIMIT - 7));
    byte[] past = Arrays.copyOf(atLimit, LIMIT + 1);
    byte[] paddedArchive = Arrays.copyOf(Bodies.gzip(bytes(TWO)), LIMIT + 1);

    assertThat(records(parse(Bodies.gzip(atLimit), "", "").chunks())).hasSize(1);
    assertRefused(Bodies.gzip(past), "", 413);
    assertRefused(Bodies.zstd(past), "", 413);
    assertRefused(Bodies.deflate(past), "deflate", 413);
    assertRefused(Bodies.zstd(paddedArchive), "", 413);
  }

  @Test
  void anEmptyBodyOrACutArchiveLandsNothing() throws IOException {
    assertRefused(new byte[0], "", 400);

    assertRefused(Bodies.gzip(new byte[0]), "", 400);
    for (byte[] archive : List.of(Bodies.gzip(bytes(TWO)), Bodies.zstd(bytes(TWO)))) {
      for (int length = 4; length < archive.length; length++) {
        assertRefused(Arrays.copyOf(archive, length), "", 400);
      }
    }
    assertThat(parse(bytes(TWO), "", "").chunks().get(0).position().spans().get(0).from())
        .isEqualTo(9);
  }

  @Test
  void anEmptyArrayIsAcceptedAndHoldsNothing() {
    PostParser.Parsed parsed = parse(bytes("[]"), "application/json", "");

    assertThat(parsed.refusal()).isEmpty();
    assertThat(records(parsed.chunks())).isEmpty();
  }

  private void assertRefused(byte[] body, String encoding, int status) {
    PostParser.Parsed parsed = parse(body, "", encoding);
    assertThat(parsed.refusal().map(Reply::status)).contains(status);
    assertThat(parsed.chunks()).isEmpty();
  }

  private PostParser.Parsed parse(byte[] body, String type, String encoding) {
    return parser.parse(new Post(body, new BodyHeaders(type, encoding), reply -> {}));
  }

  private static List<Lines> records(List<Chunk> chunks) {
    List<Lines> records = new ArrayList<>();
    for (Chunk chunk : chunks) {
      assertThat(chunk.lines().layout()).isNotInstanceOf(BrokenLayout.class);
      RecordCursor cursor = chunk.lines().layout().open(chunk.lines(), Transform.Reshape.NONE);
      while (cursor.next()) {
        records.add(cursor.raw());
      }
    }
    return records;
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
