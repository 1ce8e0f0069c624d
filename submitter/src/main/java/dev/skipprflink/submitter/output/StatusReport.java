package dev.skipprflink.submitter.output;

import dev.skipprflink.job.metrics.Figure;
import dev.skipprflink.job.metrics.Figures;
import dev.skipprflink.submitter.run.PipelineStatus;
import dev.skipprflink.submitter.run.SourceStatus;
import dev.skipprflink.submitter.run.TopicStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What {@code status} prints for one pipeline. */
public final class StatusReport {
  private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB");

  private final PipelineStatus status;
  private final Optional<SourceStatus> source;
  private final Optional<TopicStatus> topic;
  private final Figures total;

  /** Only a database has a {@code source} status, and only a topic has the other. */
  public StatusReport(
      PipelineStatus status, Optional<SourceStatus> source, Optional<TopicStatus> topic) {
    this.source = source;
    this.topic = topic;
    this.status = status;
    this.total = status.figures().total();
  }

  /** For {@link JsonText}. The caller may add to it. */
  public Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("pipeline", status.pipeline().name());
    fields.put("run", status.activity().name().toLowerCase(Locale.ROOT));
    fields.put("log", status.pipeline().log().describe());
    fields.put("sink_error", status.sinkProblem().orElse(null));
    source.ifPresent(
        database -> {
          fields.put(
              "source_lag_bytes",
              database.lagBytes().isPresent() ? database.lagBytes().getAsLong() : null);
          fields.put("source_error", database.problem().orElse(null));
          fields.put("awaiting_copy", database.awaitingCopy());
          fields.put("warnings", database.warnings());
        });
    topic.ifPresent(
        known -> {
          fields.put("source_lag_offsets", known.lag().orElse(null));
          fields.put("source_error", known.problem().orElse(null));
        });
    fields.putAll(numbers(List.of(Figure.values()), total));
    Map<String, Object> tables = new LinkedHashMap<>();
    status
        .figures()
        .tables()
        .forEach((name, figures) -> tables.put(name, numbers(Figure.perTable(), figures)));
    fields.put("tables", tables);
    return fields;
  }

  /** Lines, with no break after the last. */
  public String text() {
    List<String> lines = new ArrayList<>();
    lines.add(status.pipeline().name() + ": " + activity());
    source.flatMap(StatusReport::lag).ifPresent(lag -> lines.add(line("Source lag", lag)));
    topic
        .map(known -> known.lag().map(lag -> ProgressEvents.count(lag, "offset")).orElse("unknown"))
        .ifPresent(lag -> lines.add(line("Source lag", lag)));
    lines.add(line("Read", read()));
    lines.add(line("Log", log()));
    lines.add(line("Sink", sink()));
    if (!status.pipeline().routes().isEmpty()) {
      lines.add(line("Waiting", waiting(total)));
    }
    lines.add(line("Deadletters", deadletters()));
    status
        .sinkProblem()
        .ifPresent(
            problem -> lines.add(line("Problem", problem + " These figures are the log's alone.")));
    source.ifPresent(database -> lines.addAll(notes(database)));
    topic.flatMap(TopicStatus::problem).ifPresent(problem -> lines.add(line("Problem", problem)));
    Map<String, Figures> tables = new TreeMap<>(status.figures().tables());
    tables.remove(status.pipeline().deadletterTable());
    if (tables.size() > 1) {
      tables.forEach(
          (name, figures) -> lines.add(line("Table", name + ": " + table(name, figures))));
    }
    return String.join("\n", lines);
  }

  /** One labelled line under the pipeline's name. */
  public static String line(String label, String text) {
    return String.format(Locale.ROOT, "  %-12s %s", label, text);
  }

  private Map<String, Object> numbers(List<Figure> shown, Figures figures) {
    Map<String, Object> numbers = new LinkedHashMap<>();
    shown.forEach(figure -> numbers.put(figure.key(), figure.of(figures, status.time())));
    return numbers;
  }

  private String activity() {
    return switch (status.activity()) {
      case NEW -> "has never run";
      case RUNNING -> "running";
      case UNKNOWN ->
          "its last run has not ended: it runs on another machine or a cluster, or was killed";
      case STOPPED -> "stopped";
      case DISABLED -> "disabled";
    };
  }

  private static Optional<String> lag(SourceStatus database) {
    return database.lagBytes().isPresent()
        ? Optional.of(size(database.lagBytes().getAsLong()))
        : database.problem().map(problem -> "unknown");
  }

  private static List<String> notes(SourceStatus database) {
    List<String> lines = new ArrayList<>();
    if (!database.awaitingCopy().isEmpty()) {
      lines.add(line("To copy", String.join(", ", database.awaitingCopy())));
    }
    database.problem().ifPresent(problem -> lines.add(line("Problem", problem)));
    database.warnings().forEach(warning -> lines.add(line("Warning", warning)));
    return lines;
  }

  private String read() {
    return ProgressEvents.count(total.counts().records(), "record")
        + ", "
        + ProgressEvents.filtered(total.counts().filtered())
        + size(total.sourceBytes());
  }

  private String log() {
    return ProgressEvents.count(total.rowsIn(), "row")
        + ProgressEvents.changes(total.counts().updates(), total.counts().deletes())
        + lastCommit(total.logCommitMillis())
        + "; holds "
        + size(total.logBytes());
  }

  private String sink() {
    if (!hasSink(status.pipeline().rowTable())) {
      return "none; the rows stay in the log";
    }
    return ProgressEvents.count(total.out().rows(), "row")
        + ", "
        + size(total.out().bytes())
        + lastCommit(total.sinkCommitMillis());
  }

  private String waiting(Figures figures) {
    return figures.undelivered().rows() == 0
        ? "nothing"
        : ProgressEvents.count(figures.undelivered().rows(), "row")
            + ", the oldest for "
            + length(figures.undeliveredAge(status.time()));
  }

  private String deadletters() {
    return String.format(
        Locale.ROOT, "%,d open, %,d in all", total.openDeadletters(), total.deadletters());
  }

  private String table(String name, Figures figures) {
    // Where rows are replaced, the count is not that of the rows in the table.
    boolean replaces =
        source.isPresent() || total.counts().updates() + total.counts().deletes() > 0;
    return ProgressEvents.count(figures.rowsIn(), "row")
        + (replaces ? " read" : "")
        + (hasSink(name) ? "; waiting: " + waiting(figures) : "");
  }

  private boolean hasSink(String table) {
    return status.pipeline().routes().of(table).isPresent();
  }

  private String lastCommit(long millis) {
    return millis == 0
        ? ""
        : "; last commit "
            + length(Duration.between(Instant.ofEpochMilli(millis), status.time()))
            + " ago";
  }

  static String length(Duration time) {
    if (time.toDays() > 0) {
      return time.toDays() + " d " + time.toHoursPart() + " h";
    }
    if (time.toHours() > 0) {
      return time.toHours() + " h " + time.toMinutesPart() + " min";
    }
    return time.toMinutes() > 0
        ? time.toMinutes() + " min " + time.toSecondsPart() + " s"
        : Math.max(0, time.toSeconds()) + " s";
  }

  static String size(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int unit = Math.min(UNITS.size(), (63 - Long.numberOfLeadingZeros(bytes)) / 10);
    return String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, unit), UNITS.get(unit - 1));
  }
}
