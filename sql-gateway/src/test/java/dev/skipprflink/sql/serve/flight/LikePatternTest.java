package dev.skipprflink.sql.serve.flight;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LikePatternTest {
  private static final List<String> LETTERS = List.of("a", "b", "_", "%", "\\", "😀", "\n");
  private static final List<List<String>> PARTS =
      List.of(
          List.of("a", "a"),
          List.of("b", "b"),
          List.of("😀", "😀"),
          List.of("%", ".*"),
          List.of("%", ".*"),
          List.of("_", "."),
          List.of("\\_", "_"),
          List.of("\\%", "%"),
          List.of("\\\\", "\\\\"));

  @Test
  void itMatchesWhatTheSameRegularExpressionDoes() {
    Random random = new Random(6);
    int matches = 0;
    for (int round = 0; round < 20_000; round++) {
      StringBuilder like = new StringBuilder();
      StringBuilder regex = new StringBuilder("(?s)");
      for (int parts = random.nextInt(5); parts > 0; parts--) {
        List<String> part = PARTS.get(random.nextInt(PARTS.size()));
        like.append(part.get(0));
        regex.append(part.get(1));
      }
      StringBuilder name = new StringBuilder();
      for (int letters = random.nextInt(6); letters > 0; letters--) {
        name.append(LETTERS.get(random.nextInt(LETTERS.size())));
      }
      boolean expected = name.toString().matches(regex.toString());
      matches += expected ? 1 : 0;
      assertThat(new LikePattern(like.toString()).test(name.toString()))
          .as("'%s' LIKE '%s'", name, like)
          .isEqualTo(expected);
    }
    assertThat(matches).isGreaterThan(1000);
  }

  @Test
  void manyWildcardsAndALoneEscapeAreHarmless() {
    assertThat(new LikePattern("%a".repeat(100) + "b").test("a".repeat(255))).isFalse();
    assertThat(new LikePattern("a\\").test("a\\")).isTrue();
  }
}
