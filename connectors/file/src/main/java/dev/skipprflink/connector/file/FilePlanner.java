package dev.skipprflink.connector.file;

import dev.skipprflink.job.io.IoFailures;
import dev.skipprflink.job.log.Position;
import dev.skipprflink.job.log.Span;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what is unread in the listed files into splits. It hands out no byte twice. */
final class FilePlanner {
  static final long SPLIT_BYTES = 32L << 20;

  /** After this long without a change, an unfinished last line is taken for a broken one. */
  static final Duration UNFINISHED_LINE_PATIENCE = Duration.ofHours(1);

  private static final Logger LOG = LoggerFactory.getLogger(FilePlanner.class);

  private final FileListing listing;
  private final boolean declaredJson;
  private final long splitBytes;
  private final Clock clock;
  private final KnownFiles known;

  /** The files of the last listing that there is no need to open again until they change. */
  private Set<ListedFile> settled = Set.of();

  private final Set<String> reported = new HashSet<>();

  FilePlanner(
      FileListing listing,
      boolean declaredJson,
      long splitBytes,
      Map<String, Position> positions,
      Clock clock) {
    this.listing = listing;
    this.declaredJson = declaredJson;
    this.splitBytes = splitBytes;
    this.clock = clock;
    this.known = new KnownFiles(positions);
  }

  List<LineSplit> plan() {
    List<ListedFile> files = listing.list();
    Map<String, ListedFile> inodes =
        files.stream()
            .collect(Collectors.toMap(ListedFile::inode, file -> file, (first, link) -> first));
    Set<ListedFile> nowSettled = new HashSet<>();
    List<LineSplit> splits = new ArrayList<>();
    for (ListedFile file : files) {
      if (settled.contains(file)
          || file.size() == 0
          || known.isRead(file)
          || examine(file, inodes, splits)) {
        nowSettled.add(file);
      }
    }
    settled = nowSettled;
    return splits;
  }

  /** Adds the file's new splits, and returns whether that leaves nothing of it to wait for. */
  private boolean examine(ListedFile file, Map<String, ListedFile> inodes, List<LineSplit> splits) {
    try (FileChannel channel = FileChannel.open(file.path(), StandardOpenOption.READ)) {
      if (file.isReplaced()) {
        return false;
      }
      Optional<String> recognised = known.recognise(file, channel, inodes);
      Optional<String> objection =
          recognised.isPresent()
              ? Optional.empty()
              : FileKinds.objection(file, channel, declaredJson);
      if (objection.isPresent()) {
        report("Skipped " + file.path() + ": " + objection.get() + ".");
        return true;
      }
      String key = recognised.orElseGet(() -> known.freshKey(file));
      long end = Math.max(readableEnd(file, channel), known.size(key));
      if (end > 0) {
        cut(file, key, Fingerprint.of(file, channel, end), splits);
      }
      return end >= file.size();
    } catch (NoSuchFileException e) {
      return false; // Deleted or renamed since the listing.
    } catch (IOException e) {
      throw IoFailures.cannot("read " + file.path(), e);
    }
  }

  private long readableEnd(ListedFile file, FileChannel channel) throws IOException {
    long ageMillis = clock.millis() - file.modifiedMicros() / 1000;
    if (ageMillis >= UNFINISHED_LINE_PATIENCE.toMillis()) {
      return file.size();
    }
    long end = LastLine.endOfFinishedLines(channel, file.size());
    if (end < file.size()) {
      report(
          file.path()
              + " ends in an unfinished line. It is read once it is finished, or becomes a deadletter after an hour without change.");
    }
    return end;
  }

  private void cut(ListedFile file, String key, Fingerprint fingerprint, List<LineSplit> splits) {
    for (Span unread : known.position(key).gapsBelow(fingerprint.size())) {
      for (long from = unread.from(); from < unread.to(); from += splitBytes) {
        Span span = new Span(from, Math.min(unread.to(), from + splitBytes));
        splits.add(new LineSplit(file.path().toUri(), key, fingerprint, unread, span));
      }
    }
    known.put(key, Position.of(0, fingerprint.size(), fingerprint.toNote()));
  }

  private void report(String note) {
    if (reported.add(note)) {
      LOG.warn("{}", note);
    }
  }
}
