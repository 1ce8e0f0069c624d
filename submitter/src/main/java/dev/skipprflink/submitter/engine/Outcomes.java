package dev.skipprflink.submitter.engine;

import dev.skipprflink.submitter.run.Events;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;

/** Notes how a discovery or a sync ended, and passes on the events that make the progress line. */
record Outcomes(Events shown, Map<String, Object> noted) implements Events {
  @Override
  public void discoverCompleted(List<Namespace> namespaces, Duration elapsed) {
    noted.put(
        "namespaces",
        namespaces.stream()
            .map(
                each ->
                    Map.of(
                        "name",
                        each.name(),
                        "field_count",
                        each.fieldCount(),
                        "fields_added",
                        each.added()))
            .toList());
  }

  @Override
  public void syncStarted() {
    shown.syncStarted();
  }

  @Override
  public void progress(Progress progress) {
    shown.progress(progress);
  }

  @Override
  public void inputIsUnrepeatable() {
    shown.inputIsUnrepeatable();
  }

  @Override
  public void ingestEnded() {
    shown.ingestEnded();
  }

  @Override
  public void syncCompleted(Progress totals, int namespaces, boolean stopped) {
    shown.syncCompleted(totals, namespaces, stopped);
    noted.put(
        "counts",
        Map.of(
            "rows", totals.rowsWritten(),
            "records_read", totals.recordsRead(),
            "rows_read", totals.rowsRead(),
            "deadletters", totals.deadletters(),
            "filtered", totals.filtered(),
            "updates", totals.updates(),
            "deletes", totals.deletes(),
            "namespaces", namespaces,
            "seconds", totals.elapsed().toMillis() / 1000.0,
            "stopped", stopped));
  }
}
