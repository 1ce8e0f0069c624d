package dev.skipprflink.job.segment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.decode.Decoder;
import dev.skipprflink.job.decode.Decoding;
import dev.skipprflink.job.decode.JsonLayout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.io.DamagedException;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.store.DiskLogLocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(booleans = {false, true})
class SegmentTest {
  private static final String NAME = "segments/1-1-a.seg";

  @Parameter boolean compressed;
  @TempDir Path dir;
  private DiskLogLocation log;
  private List<Slice> slices;
  private List<String> written;

  @BeforeEach
  void writeTwoTables() throws IOException {
    log = DiskLogLocation.at(dir);
    written = new ArrayList<>();
    try (SegmentWriter writer = new SegmentWriter(log.blobs(), NAME, compressed)) {
      Decoder decoder =
          new Decoder(
              Decoding.plain("rows", "bad"),
              Log.open(log),
              Clock.systemUTC(),
              batch -> {
                try (batch) {
                  writer.write(batch);
                  if (batch.table().equals("rows")) {
                    written.add(batch.vectors().contentToTSVString());
                  }
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
      for (String text :
          List.of("{}\n{}\n", "{\"a\":1}\nbroken\n", "{\"a\":2,\"r\":{\"l\":[\"x\",null]}}\n")) {
        byte[] bytes = text.getBytes(UTF_8);
        decoder.decode(new Lines("test", "test", 0, bytes, bytes.length, JsonLayout.LINES));
        decoder.flush();
      }
      decoder.close();
      slices = writer.finish();
    }
  }

  @Test
  void eachTableReadsItsOwnBatchesBackAndFreesThem() {
    long allocated = RowBatch.ALLOCATOR.getAllocatedMemory();

    assertThat(slices)
        .extracting(slice -> slice.table() + "=" + slice.rows())
        .containsExactly("rows=4", "bad=1");
    assertThat(read(slices.get(0))).hasSize(3).isEqualTo(written);
    assertThat(read(slices.get(1))).singleElement().asString().contains("broken");
    assertThat(RowBatch.ALLOCATOR.getAllocatedMemory()).isEqualTo(allocated);
  }

  @Test
  void everyChangedByteIsNoticed() throws IOException {
    byte[] good = Files.readAllBytes(dir.resolve(NAME));
    Random random = new Random(1);
    for (int at = 0;
        at < good.length;
        at += at < 16 || at > good.length - 40 ? 1 : 1 + random.nextInt(20)) {
      byte[] bad = good.clone();
      bad[at] ^= (byte) (1 << random.nextInt(8));
      Files.write(dir.resolve(NAME), bad);
      assertThatThrownBy(() -> slices.forEach(this::read), "byte %d", at)
          .isInstanceOf(SkipprException.class)
          .hasMessageContaining(NAME);
    }
  }

  @Test
  void aTornSegmentIsNoticedWhereverItEnds() throws IOException {
    byte[] good = Files.readAllBytes(dir.resolve(NAME));
    for (int length = 0; length < good.length; length += length < 24 ? 1 : 97) {
      Files.write(dir.resolve(NAME), Arrays.copyOf(good, length));
      assertThatThrownBy(() -> read(slices.get(0)))
          .isInstanceOf(DamagedException.class)
          .hasMessageContainingAll(NAME, "integrity check mismatch");
    }
  }

  @Test
  void aMissingOrSwappedSegmentIsAnError() throws IOException {
    Slice other = new Slice("rows", "segments/1-1-b.seg", 4, 0);
    assertThatThrownBy(() -> read(other))
        .isInstanceOf(DamagedException.class)
        .hasMessageContaining("missing");

    Files.copy(dir.resolve(NAME), dir.resolve(other.segment()));
    assertThatThrownBy(() -> read(other))
        .isInstanceOf(DamagedException.class)
        .hasMessageContaining("not the segment");
  }

  @Test
  void aLargeBatchIsCountedAtItsFullSizeHoweverItIsStored() throws IOException {
    String name = "segments/1-1-large.seg";
    String text = "parcel ".repeat(100_000);
    byte[] line = ("{\"text\":\"" + text + "\"}\n").getBytes(UTF_8);
    List<RowBatch> batches = new ArrayList<>();
    try (Decoder decoder =
        new Decoder(
            Decoding.plain("large", "bad"), Log.open(log), Clock.systemUTC(), batches::add)) {
      decoder.decode(new Lines("test", "test", 0, line, line.length, JsonLayout.LINES));
      decoder.flush();
    }
    Slice slice;
    try (SegmentWriter writer = new SegmentWriter(log.blobs(), name, compressed);
        RowBatch batch = batches.get(0)) {
      writer.write(batch);
      slice = writer.finish().get(0);
    }

    assertThat(read(slice)).singleElement().asString().contains(text);
    assertThat(slice.bytes()).isGreaterThan(text.length());
    assertThat(Files.size(dir.resolve(name)) < text.length() / 10).isEqualTo(compressed);
  }

  private List<String> read(Slice slice) {
    List<String> batches = new ArrayList<>();
    assertThat(SliceReader.bounds(log, slice).complete()).isTrue();
    try (SliceReader reader = new SliceReader(log, slice)) {
      for (Optional<RowBatch> next = reader.next(); next.isPresent(); next = reader.next()) {
        try (RowBatch batch = next.get()) {
          batches.add(batch.vectors().contentToTSVString());
        }
      }
    }
    return batches;
  }
}
