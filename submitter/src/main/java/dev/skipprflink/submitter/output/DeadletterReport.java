package dev.skipprflink.submitter.output;

import dev.skipprflink.job.decode.Deadletter;
import dev.skipprflink.job.decode.rules.Excerpts;
import dev.skipprflink.job.ingest.DeadletterQueue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What the {@code deadletters} commands print for one pipeline, as text or as JSON lines. */
public final class DeadletterReport {
  private final String pipeline;
  private final Terminal terminal;
  private final boolean json;
  private final Map<String, Long> byCode = new TreeMap<>();
  private long listed;
  private long shown;

  public DeadletterReport(String pipeline, Terminal terminal, boolean json) {
    this.pipeline = pipeline;
    this.terminal = terminal;
    this.json = json;
  }

  /** Counts the deadletter, and prints it if it is among the first {@code limit}. */
  public void add(Deadletter deadletter, long limit) {
    byCode.merge(deadletter.failureCode(), 1L, Long::sum);
    if (listed++ >= limit) {
      return;
    }
    shown++;
    if (json) {
      Map<String, Object> fields = new LinkedHashMap<>();
      List<Object> cells = deadletter.cells();
      for (int i = 0; i < cells.size(); i++) {
        fields.put(Deadletter.SCHEMA.columns().get(i).name(), cells.get(i));
      }
      printJson(fields);
    } else {
      terminal.println(
          deadletter.id()
              + "  "
              + deadletter.failureCode()
              + "  "
              + Excerpts.of(deadletter.offsetKey())
              + " at "
              + deadletter.offsetPos()
              + "\n  "
              + deadletter.error().replace("\n", "\n  ")
              + "\n  "
              + Excerpts.of(deadletter.record()));
    }
  }

  public void endList() {
    if (!json) {
      String codes =
          byCode.entrySet().stream()
              .map(code -> code.getValue() + " " + code.getKey())
              .collect(Collectors.joining(", ", " (", ")"));
      terminal.println(
          pipeline
              + ": "
              + ProgressEvents.count(listed, "deadletter")
              + (listed == 0 ? "" : codes)
              + (shown < listed ? "; --limit shows more" : ""));
    }
  }

  public void replayed(DeadletterQueue.Outcome outcome) {
    if (json) {
      printJson(
          new TreeMap<>(
              Map.of(
                  "replayed",
                  outcome.chosen(),
                  "rows",
                  outcome.rows(),
                  "filtered",
                  outcome.filtered(),
                  "deadletters",
                  outcome.failed())));
    } else {
      terminal.println(
          String.format(
              Locale.ROOT,
              "%s: %s replayed: %s landed, %s%,d failed again",
              pipeline,
              ProgressEvents.count(outcome.chosen(), "deadletter"),
              ProgressEvents.count(outcome.rows(), "row"),
              ProgressEvents.filtered(outcome.filtered()),
              outcome.failed()));
    }
  }

  public void purged(DeadletterQueue.Outcome outcome) {
    if (json) {
      printJson(Map.of("purged", outcome.chosen()));
    } else {
      terminal.println(
          pipeline + ": " + ProgressEvents.count(outcome.chosen(), "deadletter") + " purged");
    }
  }

  private void printJson(Map<String, ?> fields) {
    Map<String, Object> line = new LinkedHashMap<>(Map.of("pipeline", pipeline));
    line.putAll(fields);
    terminal.println(JsonText.of(line));
  }
}
