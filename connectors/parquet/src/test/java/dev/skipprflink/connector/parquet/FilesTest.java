package dev.skipprflink.connector.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.job.format.ParquetFormat;
import dev.skipprflink.job.format.Payload;
import dev.skipprflink.job.format.PayloadReader;
import dev.skipprflink.job.log.Span;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest {
  private static final List<String> COUNTING =
      IntStream.range(0, 300)
          .mapToObj(
              n ->
                  "{'n':"
                      + n
                      + (n % 7 == 0 ? "" : ",'word':'w" + n % 3 + "'")
                      + ",'list':["
                      + String.join(",", Collections.nCopies(n % 3, Integer.toString(n)))
                      + "]}")
          .toList();

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"none", "snappy", "gzip", "zstd", "lz4"})
  void anyRunOfRowsIsReadWithEachCodec(String codec) throws IOException {
    try (ParquetFormat.File file = Read.open(Read.fixture(codec))) {
      assertThat(file.rowGroups()).containsExactly(new Span(0, 200), new Span(200, 300));
      for (Span rows :
          List.of(new Span(0, 300), new Span(121, 203), new Span(299, 300), new Span(200, 200))) {
        assertThat(Read.of(file.read(rows, Read.PAYLOAD)).lines())
            .isEqualTo(COUNTING.subList((int) rows.from(), (int) rows.to()));
      }
    }
  }

  @Test
  void offsetsCountRowsFromThePayloads() throws IOException {
    try (ParquetFormat.File file = Read.open(Read.fixture("none"));
        PayloadReader reader = file.read(new Span(5, 9), new Payload("uri", "", "key", 1000))) {
      assertThat(reader.next().orElseThrow().offset()).isEqualTo(1005);
      assertThat(reader.offset()).isEqualTo(1009);
      assertThat(reader.next()).isEmpty();
    }
  }

  @Test
  void aFileMayHaveNoRows() throws IOException {
    assertThat(Read.all(Read.fixture("empty")).lines()).isEmpty();
  }

  @Test
  void whatCannotBeReadSaysWhy() throws IOException {
    byte[] whole = Files.readAllBytes(Read.fixture("none"));
    assertUnreadable(Arrays.copyOf(whole, whole.length - 1), "footer is missing");
    assertUnreadable("PAR1".getBytes(US_ASCII), "footer is missing");
    assertUnreadable("PAR1....PAR1".getBytes(US_ASCII), "footer is damaged");
    assertUnreadable("PARE....PARE".getBytes(US_ASCII), "it is encrypted");
    assertUnreadable(
        Files.readAllBytes(Read.fixture("brotli")), "brotli, which is not supported yet");
  }

  @Test
  void aChangedByteOfAPageNeverGivesAWrongRow() throws IOException {
    byte[] whole = Files.readAllBytes(Read.fixture("snappy"));
    int pages =
        whole.length
            - 8
            - ByteBuffer.wrap(whole).order(ByteOrder.LITTLE_ENDIAN).getInt(whole.length - 8);
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 100; round++) {
      byte[] damaged = whole.clone();
      damaged[random.nextInt(pages)] ^= (byte) 0xFF;
      try {
        assertThat(Read.all(Files.write(folder.resolve("damaged"), damaged)).lines())
            .isEqualTo(COUNTING);
      } catch (ParquetFormat.UnreadableException e) {
        assertThat(e).hasMessageStartingWith("its data is damaged at or after row ");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(80);
  }

  @Test
  void failingStorageIsNotCalledDamage() throws IOException {
    SeekableByteChannel channel = Files.newByteChannel(Read.fixture("none"));
    try (ParquetFormat.File file = ParquetFormat.load().open(channel)) {
      channel.close();
      assertThatThrownBy(() -> file.read(new Span(0, 1), Read.PAYLOAD).next())
          .isInstanceOf(ClosedChannelException.class);
    }
  }

  private void assertUnreadable(byte[] bytes, String reason) throws IOException {
    Path file = Files.write(folder.resolve("unreadable"), bytes);
    assertThatThrownBy(() -> Read.all(file))
        .isInstanceOf(ParquetFormat.UnreadableException.class)
        .hasMessageContaining(reason);
  }
}
