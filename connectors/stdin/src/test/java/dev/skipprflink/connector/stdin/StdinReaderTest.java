package dev.skipprflink.connector.stdin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.connector.SerialSource;
import dev.skipprflink.job.format.ReadOptions;
import dev.skipprflink.job.log.Position;
import dev.skipprflink.job.log.Span;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.flink.core.io.InputStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class StdinReaderTest {
  private static final byte[] ROWS = "{\"id\":1234567}\n".repeat(20_000).getBytes(UTF_8);

  private final List<Chunk> chunks = new ArrayList<>();

  @Test
  void aPipeThatRunsDryBetweenWritesIsNotEmpty() throws IOException {
    InputStream pipe =
        new ByteArrayInputStream(ROWS) {
          private int looks;

          @Override
          public synchronized int available() {
            return ++looks % 3 == 0 ? super.available() : 0;
          }
        };

    assertThat(new PatientInput(pipe, Duration.ofHours(1)).available()).isEqualTo(ROWS.length);
    assertThat(new PatientInput(pipe, Duration.ZERO).available()).isZero();
  }

  @Test
  void positionsGoOnFromTheLogWithNoGap() throws Exception {
    readAll(new ByteArrayInputStream(ROWS));

    assertThat(chunks.stream().map(Chunk::position).reduce(Position::merge).orElseThrow().spans())
        .containsExactly(new Span(70, 70 + ROWS.length));
    assertThat(chunks.stream().mapToInt(chunk -> chunk.lines().length()).sum())
        .isEqualTo(ROWS.length);
  }

  @Test
  void anArchiveGivesLargeChunksFromTheStart() throws Exception {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(archive)) {
      gzip.write(ROWS);
    }

    readAll(new ByteArrayInputStream(archive.toByteArray()));

    assertThat(chunks.get(0).lines().length()).isGreaterThan(250_000);
  }

  @Test
  void aFailedReadIsNotTheEndOfInput() {
    InputStream broken =
        new InputStream() {
          @Override
          public int read() throws IOException {
            throw new IOException("Is a directory");
          }

          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            return read();
          }
        };

    assertThatThrownBy(() -> readAll(broken))
        .isExactlyInstanceOf(SkipprException.class)
        .hasMessage("Cannot read standard input: Is a directory.");
  }

  private void readAll(InputStream in) throws InterruptedException {
    try (StdinReader reader = new StdinReader(() -> in, ReadOptions.DEFAULT)) {
      reader.addSplits(List.of(new SerialSource.Start("stdin", 70, Map.of(), true)));
      while (reader.poll(chunks::add) != InputStatus.END_OF_INPUT) {
        Thread.sleep(1);
      }
    }
  }
}
