package dev.skipprflink.job.log.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What every back end of the log must do. */
abstract class StoreContract {
  abstract LogLocation location();

  @Test
  void exactlyOneOfManyWritersWinsEachNumber() throws Exception {
    int writers = 6;
    ExecutorService threads = Executors.newFixedThreadPool(writers);
    try {
      for (long number = 1; number <= 10; number++) {
        long contested = number;
        CyclicBarrier start = new CyclicBarrier(writers);
        List<Callable<Boolean>> race = new ArrayList<>();
        for (byte writer = 0; writer < writers; writer++) {
          byte[] content = {writer};
          race.add(
              () -> {
                start.await();
                return location().entries().putIfAbsent(contested, content);
              });
        }
        List<Boolean> won = new ArrayList<>();
        for (Future<Boolean> result : threads.invokeAll(race)) {
          won.add(result.get());
        }
        assertThat(won).containsOnlyOnce(true);
        assertThat(location().entries().get(number).orElseThrow())
            .containsExactly(won.indexOf(true));
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void theFloorNeverFallsAndEntriesAboveItStay() throws IOException {
    EntryStore entries = location().entries();
    assertThat(entries.floor()).isZero();
    assertThat(entries.highest()).isZero();
    for (long number = 1; number <= 12; number++) {
      entries.putIfAbsent(number, new byte[] {1});
    }
    entries.deleteThrough(5);
    entries.deleteThrough(10);
    entries.deleteThrough(3);

    assertThat(entries.floor()).isEqualTo(10);
    assertThat(entries.highest()).isEqualTo(12);
    assertThat(entries.get(10)).isEmpty();
    assertThat(entries.get(11)).isPresent();
  }

  @Test
  void onlyAFinishedUploadLeavesABlob() throws IOException {
    BlobStore blobs = location().blobs();
    try (BlobStore.Upload kept = blobs.create("segments/kept");
        BlobStore.Upload dropped = blobs.create("segments/dropped")) {
      kept.write(ByteBuffer.wrap(new byte[] {1, 2, 3}));
      dropped.write(ByteBuffer.wrap(new byte[] {4}));
      kept.finish();
    }

    assertThat(blobs.list("segments")).containsExactly("segments/kept");
    try (SeekableByteChannel in = blobs.open("segments/kept")) {
      ByteBuffer tail = ByteBuffer.allocate(2);
      in.position(1).read(tail);
      assertThat(tail.array()).containsExactly(2, 3);
    }
    assertThatThrownBy(() -> blobs.open("segments/dropped"))
        .isInstanceOf(NoSuchFileException.class)
        .hasMessageContaining("dropped");
  }

  @Test
  void smallBlobsAreReplacedAndDeleted() throws IOException {
    BlobStore blobs = location().blobs();
    assertThat(blobs.list("pins")).isEmpty();
    blobs.put("pins/a", new byte[] {1});
    blobs.put("pins/a", new byte[] {2});
    assertThat(blobs.get("pins/a").orElseThrow()).containsExactly(2);

    blobs.delete("pins/a");
    blobs.delete("pins/a");
    assertThat(blobs.get("pins/a")).isEmpty();
  }
}
