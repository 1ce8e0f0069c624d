package dev.skipprflink.job.segment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IndexCacheTest {
  @Test
  void itHoldsNoMoreFramesThanItMayAndAlwaysTheNewest() {
    IndexCache cache = new IndexCache(5);
    SegmentIndex.Frame frame = new SegmentIndex.Frame("t", 0, 1, 1, 0);
    List<String> segments = List.of("a", "b", "c", "d");

    segments.forEach(segment -> cache.put(segment, Map.of("t", List.of(frame, frame))));

    assertThat(segments)
        .filteredOn(segment -> cache.get(segment).isPresent())
        .hasSize(2)
        .contains("d");
  }
}
