package dev.skipprflink.sql.stats;

import java.util.IntSummaryStatistics;
import java.util.Map;

/** The shortest and the longest of some values. */
final class Lengths {
  private final IntSummaryStatistics seen = new IntSummaryStatistics();

  void add(int length) {
    seen.accept(length);
  }

  void describe(Map<String, Object> figures, String unit) {
    figures.put("min_" + unit, seen.getCount() == 0 ? null : seen.getMin());
    figures.put("max_" + unit, seen.getCount() == 0 ? null : seen.getMax());
  }
}
