package dev.skipprflink.job.log;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The segments that the log's commits still name. Tables share segments, so it counts slices. */
final class HeldSegments {
  private final Map<String, Integer> sliceCounts = new HashMap<>();

  boolean contains(String segment) {
    return sliceCounts.containsKey(segment);
  }

  void hold(List<Slice> slices) {
    slices.forEach(slice -> sliceCounts.merge(slice.segment(), 1, Integer::sum));
  }

  /** Returns the segments of which nothing is held any more. */
  List<String> letGo(List<Commit> commits) {
    List<String> freed = new ArrayList<>();
    for (Commit commit : commits) {
      for (Slice slice : commit.slices()) {
        if (sliceCounts.computeIfPresent(slice.segment(), (name, n) -> n == 1 ? null : n - 1)
            == null) {
          freed.add(slice.segment());
        }
      }
    }
    return List.copyOf(freed);
  }

  void clear() {
    sliceCounts.clear();
  }
}
