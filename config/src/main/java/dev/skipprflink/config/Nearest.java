package dev.skipprflink.config;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a misspelt one was probably meant to be. */
public final class Nearest {
  /** These two keep the work for a file of misspellings proportional to its size. */
  private static final int MAX_CANDIDATES = 200;

  private static final int MAX_LENGTH = 64;

  private static final int MAX_PLAUSIBLE = 100;

  private Nearest() {}

  public static Optional<String> to(String given, Collection<String> candidates) {
    if (given.length() > MAX_LENGTH || candidates.size() > MAX_CANDIDATES) {
      return Optional.empty();
    }
    String wanted = folded(given);
    int allowed = Math.max(1, wanted.length() / 3);
    String nearest = null;
    int least = Integer.MAX_VALUE;
    for (String candidate : candidates) {
      if (candidate.length() > MAX_LENGTH) {
        continue;
      }
      String other = folded(candidate);
      boolean held = oneHoldsTheOther(wanted, other);
      if (!held && Math.abs(wanted.length() - other.length()) > allowed) {
        continue;
      }
      int distance = distance(wanted, other);
      if (distance < least && (distance <= allowed || held)) {
        nearest = candidate;
        least = distance;
      }
    }
    return Optional.ofNullable(nearest);
  }

  /** The same among any number of candidates, such as a table's thousands of columns. */
  public static Optional<String> amongMany(String given, Collection<String> candidates) {
    return to(
        given,
        candidates.stream()
            .filter(candidate -> to(given, List.of(candidate)).isPresent())
            .limit(MAX_PLAUSIBLE)
            .toList());
  }

  private static boolean oneHoldsTheOther(String a, String b) {
    return Math.min(a.length(), b.length()) >= 4 && (a.contains(b) || b.contains(a));
  }

  private static String folded(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "").replace(" ", "");
  }

  /** Edit distance, in which swapping two neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replaced = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
