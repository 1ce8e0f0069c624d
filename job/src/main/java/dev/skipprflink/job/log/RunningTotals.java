package dev.skipprflink.job.log;

import dev.skipprflink.config.Transform;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The totals of the aggregates that have followed all rows so far. Totals that missed some rows
 * would be wrong for ever, so they are dropped, to be built again.
 */
final class RunningTotals {
  private final Map<String, Totals.Sum> byId = new TreeMap<>();

  Optional<Totals> of(Transform.Aggregate aggregate) {
    return Optional.ofNullable(byId.get(aggregate.id()))
        .filter(sum -> sum.aggregate().equals(aggregate))
        .map(Totals.Sum::totals);
  }

  void start(Totals totals) {
    byId.put(totals.aggregate().id(), new Totals.Sum(totals));
  }

  /** Adds what the entry lists, and drops the aggregates that it leaves out. */
  void advance(Change.RowsCommitted rows) {
    // Totals cannot follow rows that go, since a change does not say what it replaces.
    boolean removes =
        rows.slices().stream()
            .map(Slice::effect)
            .anyMatch(effect -> effect.truncates() || effect.changes());
    List<Totals> added = removes ? List.of() : rows.totals();
    byId.values()
        .removeIf(
            sum -> {
              Optional<Totals> own =
                  added.stream()
                      .filter(totals -> totals.aggregate().equals(sum.aggregate()))
                      .findFirst();
              own.ifPresent(sum::add);
              return own.isEmpty();
            });
  }

  List<Totals> stored() {
    return byId.values().stream().map(Totals.Sum::totals).toList();
  }

  void clear() {
    byId.clear();
  }
}
