package dev.skipprflink.submitter.run;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** What a run tells whoever is watching. Each {@code --output} mode is one implementation. */
public interface Events {
  /**
   * The figures of one run so far.
   *
   * @param bytesToRead what the source held when the run began, if the run is to end there
   * @param recordsRead each became a row, a deadletter, or was filtered
   * @param updates how many of the rows read are updates; likewise {@code deletes}
   * @param rowsWritten rows that reached the sink; with no sink, the log
   */
  record Progress(
      long recordsRead,
      long rowsRead,
      long deadletters,
      long filtered,
      long updates,
      long deletes,
      long bytesRead,
      OptionalLong bytesToRead,
      long rowsWritten,
      boolean delivering,
      Duration elapsed) {}

  /** {@code fieldCount} counts top-level fields, {@code added} lists dotted paths. */
  record Namespace(String name, int fieldCount, List<String> added) {}

  default void discoverStarted() {}

  default void discoverCompleted(List<Namespace> namespaces, Duration elapsed) {}

  default void preview(Preview.Table table) {}

  default void syncStarted() {}

  /** A sync discovered this namespace first, because no schema was saved. */
  default void namespaceDiscovered(Namespace namespace) {}

  /** Called several times a second. */
  default void progress(Progress progress) {}

  /** What this run does not read, no later one can. */
  default void inputIsUnrepeatable() {}

  default void ingestEnded() {}

  /** {@code stopped}: by a signal, so there may be more to read or deliver. */
  default void syncCompleted(Progress totals, int namespaces, boolean stopped) {}

  /** The jobs run on by themselves. {@code jobs} has their ids, by role. */
  default void submitted(String cluster, Map<String, String> jobs) {}

  default void syncFailed(String error) {}
}
