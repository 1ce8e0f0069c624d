package dev.skipprflink.job.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PositionTest {
  @Test
  void spansMergedInAnyOrderLeaveExactlyTheUnreadGaps() {
    for (long seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<Span> read = new ArrayList<>();
      BitSet unread = new BitSet();
      int limit = random.nextInt(120);
      unread.set(0, limit);
      for (int from = 0, to; from < 100; from = to) {
        to = from + 1 + random.nextInt(9);
        if (random.nextBoolean()) {
          read.add(new Span(from, to));
          unread.clear(from, to);
        }
      }
      Collections.shuffle(read, random);
      Position position = new Position(List.of(), Map.of());
      for (Span span : read) {
        position =
            position.merge(Position.of(span.from(), span.to(), Map.of("to", "" + span.to())));
      }

      BitSet gaps = new BitSet();
      position.gapsBelow(limit).forEach(gap -> gaps.set((int) gap.from(), (int) gap.to()));
      assertThat(gaps).as("seed %d", seed).isEqualTo(unread);
      assertThat(position.note().get("to"))
          .isEqualTo(
              read.stream().map(Span::to).max(Long::compare).map(String::valueOf).orElse(null));
    }
  }
}
