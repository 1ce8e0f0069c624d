package dev.skipprflink.job.segment;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Remembers the large indexes that this process has parsed. A thousand tables may share a segment,
 * and each is read by itself. Segments never change and their names are never used again.
 */
final class IndexCache {
  static final IndexCache SHARED = new IndexCache(400_000);

  private final int maxFrames;
  private final Map<String, Map<String, List<SegmentIndex.Frame>>> bySegment = new HashMap<>();
  private final List<String> segments = new ArrayList<>();
  private int frames;

  IndexCache(int maxFrames) {
    this.maxFrames = maxFrames;
  }

  /** The segment's frames by table. */
  synchronized Optional<Map<String, List<SegmentIndex.Frame>>> get(String segment) {
    return Optional.ofNullable(bySegment.get(segment));
  }

  /**
   * Makes room at random. Each table walks the same segments in turn, so dropping the oldest would
   * always drop the one that is needed next.
   */
  synchronized void put(String segment, Map<String, List<SegmentIndex.Frame>> byTable) {
    if (bySegment.putIfAbsent(segment, byTable) != null) {
      return;
    }
    frames += count(byTable);
    while (frames > maxFrames && !segments.isEmpty()) {
      Collections.swap(
          segments, ThreadLocalRandom.current().nextInt(segments.size()), segments.size() - 1);
      frames -= count(bySegment.remove(segments.remove(segments.size() - 1)));
    }
    segments.add(segment);
  }

  private static int count(Map<String, List<SegmentIndex.Frame>> byTable) {
    return byTable.values().stream().mapToInt(List::size).sum();
  }
}
