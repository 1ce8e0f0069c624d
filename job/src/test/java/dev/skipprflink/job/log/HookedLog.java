package dev.skipprflink.job.log;

import dev.skipprflink.job.log.store.BlobStore;
import dev.skipprflink.job.log.store.EntryStore;
import dev.skipprflink.job.log.store.LogLocation;
import java.io.IOException;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A log on disk that runs a test's code just before or after the next append, once, and before
 * every reading of the floor.
 */
final class HookedLog implements LogLocation {
  private static final long serialVersionUID = 1L;

  interface Hook {
    void run() throws IOException;
  }

  private final LogLocation disk;
  transient Hook beforePut;
  transient Hook afterPut;
  transient Hook beforeFloor;

  /** The numbers of the entries that were read. */
  final transient Queue<Long> fetched = new ConcurrentLinkedQueue<>();

  HookedLog(LogLocation disk) {
    this.disk = disk;
  }

  @Override
  public EntryStore entries() {
    EntryStore real = disk.entries();
    return new EntryStore() {
      @Override
      public boolean putIfAbsent(long number, byte[] entry) throws IOException {
        Hook before = beforePut;
        Hook after = afterPut;
        beforePut = null;
        afterPut = null;
        if (before != null) {
          before.run();
        }
        boolean won = real.putIfAbsent(number, entry);
        if (after != null) {
          after.run();
        }
        return won;
      }

      @Override
      public Optional<byte[]> get(long number) throws IOException {
        Optional<byte[]> entry = real.get(number);
        if (entry.isPresent()) {
          fetched.add(number);
        }
        return entry;
      }

      @Override
      public void awaitDurable() throws IOException {
        real.awaitDurable();
      }

      @Override
      public long highest() throws IOException {
        return real.highest();
      }

      @Override
      public long floor() throws IOException {
        if (beforeFloor != null) {
          beforeFloor.run();
        }
        return real.floor();
      }

      @Override
      public void deleteThrough(long floor) throws IOException {
        real.deleteThrough(floor);
      }
    };
  }

  @Override
  public BlobStore blobs() {
    return disk.blobs();
  }

  @Override
  public String describe() {
    return disk.describe();
  }
}
