package dev.skipprflink.job.format.csv;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the delimiter that makes the most regular table of a file's first rows. */
public final class Delimiters {
  /** Text and numbers often hold commas, so a comma loses a tie. */
  private static final List<Character> CANDIDATES = List.of('\t', ';', '|', ',');

  private static final int ROWS = 100;

  private Delimiters() {}

  /** Empty if none of them splits any row. */
  public static Optional<Character> detect(Head head) {
    List<Character> present = new ArrayList<>();
    for (char candidate : CANDIDATES) {
      if (head.contains(candidate)) {
        present.add(candidate);
      }
    }
    if (present.size() < 2) {
      return present.stream().findFirst();
    }
    Character best = null;
    double bestScore = 0;
    int bestWidth = 0;
    for (char candidate : present) {
      List<Row> rows = head.rows(candidate, ROWS);
      int width = usualWidth(rows);
      double score = score(rows, width);
      if (score > bestScore || (score > 0 && score == bestScore && width > 2 * bestWidth)) {
        best = candidate;
        bestScore = score;
        bestWidth = width;
      }
    }
    return Optional.ofNullable(best);
  }

  /** For a file of one column: the usual delimiter that cuts the fewest of its values. */
  public static char unused(Head head) {
    char best = ',';
    long fewest = Long.MAX_VALUE;
    for (char candidate : List.of(',', ';', '\t', '|')) {
      long cut =
          head.contains(candidate)
              ? head.rows(candidate, Integer.MAX_VALUE).stream()
                  .filter(row -> row.width() > 1)
                  .count()
              : 0;
      if (cut < fewest) {
        best = candidate;
        fewest = cut;
      }
    }
    return best;
  }

  /** The most common number of cells in the rows that have several, or 1. */
  public static int usualWidth(List<Row> rows) {
    Map<Integer, Integer> counts = new HashMap<>();
    int usual = 1;
    int most = 0;
    for (Row row : rows) {
      int count = row.width() > 1 ? counts.merge(row.width(), 1, Integer::sum) : 0;
      if (count > 0 && count >= most) {
        usual = row.width();
        most = count;
      }
    }
    return usual;
  }

  /** Rows count for being split with their quotes intact, and the header for having room. */
  private static double score(List<Row> rows, int width) {
    double score = 0;
    Row first = null;
    for (Row row : rows) {
      if (row.width() > 1 && !row.loose() && !row.unclosed()) {
        score += row.width() == width ? 3 : 2;
        first = first == null && row.width() >= width ? row : first;
      }
    }
    boolean hasHeader =
        first != null && first.cells().stream().allMatch(cell -> Look.of(cell).isName());
    return score == 0 ? 0 : score / rows.size() + (hasHeader ? 1 : 0);
  }
}
