package dev.skipprflink.job.log.store;

import dev.skipprflink.job.io.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * One file per entry, published by hard link. The floor is the highest name in a folder of empty
 * files, so that two processes that raise it at once cannot lower it.
 */
final class DiskEntryStore implements EntryStore {
  private final Path entries;
  private final Path floors;

  DiskEntryStore(Path root) {
    this.entries = root.resolve("entries");
    this.floors = root.resolve("floor");
  }

  @Override
  public boolean putIfAbsent(long number, byte[] entry) throws IOException {
    // Only the first entry makes the folder: a writer must not carry on in a wiped directory.
    if (number == 1) {
      DurableFiles.createDirectories(entries);
    }
    return DurableFiles.putIfAbsent(entries.resolve(NumberedNames.of(number)), entry);
  }

  @Override
  public Optional<byte[]> get(long number) throws IOException {
    return DurableFiles.read(entries.resolve(NumberedNames.of(number)));
  }

  @Override
  public void awaitDurable() throws IOException {
    DurableFiles.syncDirectory(entries);
  }

  @Override
  public long highest() throws IOException {
    return NumberedNames.highest(DurableFiles.list(entries));
  }

  @Override
  public long floor() throws IOException {
    return NumberedNames.highest(DurableFiles.list(floors));
  }

  @Override
  public void deleteThrough(long floor) throws IOException {
    long previous = floor();
    DurableFiles.createDirectories(floors);
    DurableFiles.replace(floors.resolve(NumberedNames.of(floor)), new byte[0]);
    // The previous floor stays, so a listing that races with this never comes back empty.
    deleteThrough(floors, previous - 1);
    deleteThrough(entries, floor);
    DurableFiles.deleteAbandoned(entries);
  }

  private static void deleteThrough(Path folder, long last) throws IOException {
    for (long number : NumberedNames.numbers(DurableFiles.list(folder))) {
      if (number <= last) {
        Files.deleteIfExists(folder.resolve(NumberedNames.of(number)));
      }
    }
  }
}
