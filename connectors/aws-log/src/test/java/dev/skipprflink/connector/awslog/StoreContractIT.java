package dev.skipprflink.connector.awslog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.Check;
import dev.skipprflink.job.log.store.BlobStore;
import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.job.log.store.EntryStore;
import dev.skipprflink.job.log.store.LogBackEnd;
import dev.skipprflink.job.log.store.Sighting;
import dev.skipprflink.job.log.store.WriterLock;
import dev.skipprflink.servers.Servers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What every back end of the log must do. */
@ParameterizedClass
@ValueSource(strings = {"disk", "s3", "disk+dynamodb", "s3+dynamodb"})
class StoreContractIT {
  @Parameter String backEnd;
  @TempDir Path dir;

  private final Places places = new Places();
  private LogBackEnd location;

  @BeforeEach
  void choose() {
    location =
        backEnd.startsWith("s3")
            ? places.bucket(Servers.newBucket())
            : DiskLogLocation.of(dir, "depot", "parcels");
    if (backEnd.endsWith("dynamodb")) {
      location = places.table(Servers.newName(), location);
    }
  }

  /** The first race is also for creating the table. */
  @Test
  void exactlyOneOfManyWritersWinsEachNumber() throws Exception {
    for (long number = 1; number <= 6; number++) {
      long contested = number;
      int length = number % 3 == 0 ? 450_000 : 1;
      List<Boolean> won =
          race(
              6,
              writer ->
                  location.entries().putIfAbsent(contested, Places.randomBytes(length + writer)));

      assertThat(won).containsOnlyOnce(true);
      assertThat(location.entries().get(number).orElseThrow())
          .isEqualTo(Places.randomBytes(length + won.indexOf(true)));
    }
    assertThat(location.entries().readFrom(2)).hasSize(5);
    location.checkHome(false);

    location.entries().deleteThrough(6);
    assertThat(location.blobs().list("large-entries")).isEmpty();
  }

  @Test
  void theFloorNeverFallsAndEntriesAboveItStay() throws Exception {
    EntryStore entries = location.entries();
    assertThat(entries.floor()).isZero();
    assertThat(entries.highest()).isZero();
    assertThat(entries.readFrom(1)).isEmpty();
    for (byte number = 1; number <= 20; number++) {
      entries.putIfAbsent(number, new byte[] {number});
    }
    entries.putIfAbsent(22, new byte[] {22});
    race(
        6,
        rival -> {
          location.entries().deleteThrough(10 - rival);
          return true;
        });
    entries.deleteThrough(3);

    assertThat(entries.floor()).isEqualTo(10);
    assertThat(entries.highest()).isEqualTo(22);
    assertThat(entries.get(10)).isEmpty();
    assertThat(entries.readFrom(10)).isEmpty();
    assertThat(entries.readFrom(11))
        .extracting(entry -> (int) entry[0])
        .containsExactly(11, 12, 13, 14, 15, 16, 17, 18, 19, 20);
  }

  @Test
  void onlyAFinishedUploadLeavesABlob() throws IOException {
    BlobStore blobs = location.blobs();
    try (BlobStore.Upload kept = blobs.create("segments/kept");
        BlobStore.Upload dropped = blobs.create("segments/dropped")) {
      kept.write(ByteBuffer.wrap(new byte[] {1, 2, 3}));
      dropped.write(ByteBuffer.wrap(new byte[] {4}));
      kept.finish();
    }

    assertThat(blobs.list("segments")).containsExactly("segments/kept");
    try (SeekableByteChannel in = blobs.open("segments/kept")) {
      Places.assertReads(in, new byte[] {1, 2, 3}, 1, 2);
      assertThat(in.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }
    assertThatThrownBy(() -> blobs.open("segments/dropped"))
        .isInstanceOf(NoSuchFileException.class)
        .hasMessageContaining("dropped");
  }

  @Test
  void anyReadsOfABlobGiveItsBytes() throws IOException {
    byte[] content = Places.randomBytes(3_000_017);
    Places.upload(location.blobs(), "segments/a", content);
    Random random = new Random(7);
    for (int reader = 0; reader < 3; reader++) {
      try (SeekableByteChannel in = location.blobs().open("segments/a")) {
        assertThat(in.size()).isEqualTo(content.length);
        Places.assertReads(in, content, 0, 8);
        for (int read = 0; read < 12; read++) {
          int from =
              random.nextBoolean()
                  ? random.nextInt(content.length)
                  : (int) in.position() % content.length;
          Places.assertReads(
              in,
              content,
              from,
              Math.min(content.length - from, 1 + random.nextInt(1 << random.nextInt(22))));
        }
        Places.assertReads(in, content, content.length - 300_000, 300_000);
      }
    }
  }

  @Test
  void smallBlobsAreReplacedAndDeleted() throws IOException {
    BlobStore blobs = location.blobs();
    assertThat(blobs.list("pins")).isEmpty();
    blobs.put("pins/a", new byte[] {1});
    blobs.put("pins/a", new byte[] {2});
    assertThat(blobs.get("pins/a").orElseThrow()).containsExactly(2);

    blobs.delete("pins/a");
    blobs.deleteAll(List.of("pins/a", "pins/b"));
    assertThat(blobs.get("pins/a")).isEmpty();
  }

  @Test
  void deletingManyBlobsTakesJustThoseThatAreNamed() throws IOException {
    BlobStore blobs = location.blobs();
    for (String name : List.of("0", "999", "1000", "1001", "a&<b> c")) {
      blobs.put("segments/" + name, new byte[1]);
    }

    blobs.deleteAll(List.of());
    blobs.deleteAll(IntStream.rangeClosed(0, 1000).mapToObj(n -> "segments/" + n).toList());
    blobs.deleteAll(List.of("segments/0", "segments/a&<b> c"));

    assertThat(blobs.list("segments")).containsExactly("segments/1001");
  }

  @Test
  void aProbeLeavesNoLog() throws IOException {
    assertThat(location.probe()).isNotEmpty().allMatch(Check::ok);
    assertThat(location.findLog()).isEmpty();
    assertThat(dir).isEmptyDirectory();
    assertThat(location.localPath().isPresent()).isEqualTo(backEnd.startsWith("disk"));

    location.entries().putIfAbsent(1, new byte[1]);
    assertThat(location.probe()).allMatch(Check::ok);
    assertThat(location.findLog().map(Sighting::home)).contains(location.home());
  }

  @Test
  void theWriterLockAdmitsOneRunAtATime() throws IOException {
    WriterLock first = WriterLock.tryAcquire(location).orElseThrow();
    assertThat(WriterLock.tryAcquire(location)).isEmpty();
    first.close();

    WriterLock.tryAcquire(location).orElseThrow().close();
    Files.delete(location.lockFile());
  }

  private static List<Boolean> race(int rivals, Requests.Step<Integer, Boolean> step)
      throws Exception {
    CountDownLatch start = new CountDownLatch(rivals);
    ExecutorService threads = Executors.newFixedThreadPool(rivals);
    try {
      List<Future<Boolean>> running = new ArrayList<>();
      for (int number = 0; number < rivals; number++) {
        int rival = number;
        running.add(
            threads.submit(
                () -> {
                  start.countDown();
                  start.await();
                  return step.send(rival);
                }));
      }
      List<Boolean> results = new ArrayList<>();
      for (Future<Boolean> result : running) {
        results.add(result.get());
      }
      return results;
    } finally {
      threads.shutdown();
    }
  }
}
