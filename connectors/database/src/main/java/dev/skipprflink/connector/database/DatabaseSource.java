package dev.skipprflink.connector.database;

import dev.skipprflink.config.Check;
import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.connector.Connector;
import dev.skipprflink.job.connector.RecordSource;
import dev.skipprflink.job.connector.TableAudit;
import dev.skipprflink.job.connector.TableSource;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.flink.PullEnumerator;
import dev.skipprflink.job.format.JsonOut;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Position;
import dev.skipprflink.job.schema.Effect;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;

/** A database's tables: copied in parallel ranges, and then followed through its log of changes. */
public final class DatabaseSource implements RecordSource<Work>, TableSource {
  private static final long serialVersionUID = 1L;
  private static final int SAMPLED_ROWS = 100;

  private final Capture capture;

  /** {@code idleTimeout} is zero if silence never ends the stream. */
  public DatabaseSource(
      Database database, CdcMode mode, Duration idleTimeout, Connector.Context context) {
    this.capture =
        new Capture(database, mode, context.rowKeys(), idleTimeout, context.syncFrequency());
  }

  /** The types are the database's. The rows are for a preview. */
  @Override
  public void sample(Consumer<Lines> sink) {
    capture.connected(
        "read the tables",
        connection -> {
          for (SourceTable table : capture.tables(connection)) {
            JsonOut lines =
                new TableReader(capture.database(), table).sample(connection, SAMPLED_ROWS).lines();
            sink.accept(Chunks.rows(table, table.id(), 0, lines, Effect.Kind.APPEND, "").lines());
          }
          return null;
        });
  }

  @Override
  public OptionalLong backlog(Map<String, Position> positions) {
    return OptionalLong.empty();
  }

  @Override
  public Optional<Map<String, Position>> positionsAtEnd() {
    PlanWork skip =
        capture.connected(
            "prepare to read",
            connection -> new Planning(capture, connection, new Progress(Map.of())).plans(true));
    return Optional.of(
        skip.chunks().stream().collect(Collectors.toMap(Chunk::key, Chunk::position)));
  }

  @Override
  public List<Name> tableNames() {
    return capture.connected("list the tables", capture::tables).stream()
        .map(table -> new Name(table.id(), table.namespace()))
        .toList();
  }

  @Override
  public Status status(Map<String, Position> positions) {
    Progress progress = new Progress(positions);
    Optional<Bookmark> logged = progress.bookmark().filter(unused -> capture.mode().streams());
    return new Status(
        logged.isEmpty()
            ? OptionalLong.empty()
            : OptionalLong.of(
                capture.connected(
                    "read the lag",
                    connection ->
                        capture.database().changeLog().lagBytes(connection, logged.get()))),
        progress.warnings());
  }

  @Override
  public List<String> warnings(Map<String, Position> positions) {
    return new Progress(positions).warnings();
  }

  @Override
  public List<String> awaitingCopy(Map<String, Position> positions) {
    return new Progress(positions).awaitingCopy();
  }

  @Override
  public TableAudit audit() {
    return new DatabaseAudit(capture);
  }

  @Override
  public List<Check> probe() {
    return probe(Map.of());
  }

  @Override
  public List<Check> probe(Map<String, Position> positions) {
    return capture.connected(
        "check the set-up",
        connection -> {
          List<SourceTable> tables = capture.tables(connection);
          List<Check> checks =
              capture.check(connection, tables, new Progress(positions).bookmark());
          return checks.stream().allMatch(Check::ok)
              ? List.of(
                  Check.passed(
                      capture.database().describe()
                          + " is ready, with "
                          + tables.size()
                          + (tables.size() == 1 ? " table." : " tables.")))
              : checks;
        });
  }

  @Override
  public SplitEnumerator<Work, Void> enumerator(
      SplitEnumeratorContext<Work> context, Log log, boolean once) {
    return new PullEnumerator<>(context, new Rounds(capture, log, once));
  }

  @Override
  public SourceReader<Chunk, Work> reader(SourceReaderContext context) {
    return new WorkReader(capture, context);
  }
}
