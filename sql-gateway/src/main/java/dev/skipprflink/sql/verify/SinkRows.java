package dev.skipprflink.sql.verify;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.change.Fold;
import dev.skipprflink.job.change.Key;
import dev.skipprflink.job.change.Tail;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.SinkSnapshot;
import dev.skipprflink.job.log.Commit;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Markers;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.segment.SliceReader;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.table.data.RowData;

/**
 * A table whose sink SELECT does not read: the sink's snapshot, and the log after its marker. The
 * caller must hold a pin from before this is opened.
 */
final class SinkRows implements AutoCloseable {
  private final SinkSnapshot snapshot;
  private final LogLocation location;
  private final Tail tail;

  private SinkRows(SinkSnapshot snapshot, LogLocation location, Tail tail) {
    this.snapshot = snapshot;
    this.location = location;
    this.tail = tail;
  }

  /** Absent if the table has no such sink. It reads the log on. */
  static Optional<SinkRows> open(Pipeline pipeline, Log log, String table) {
    Optional<Destination> sink = pipeline.routes().of(table);
    return sink.flatMap(found -> found.snapshot(table))
        .map(
            snapshot -> {
              try {
                LogState state = log.refresh();
                Optional<Markers.Conflict> conflict =
                    Markers.conflict(state, table, snapshot.marker());
                if (conflict.isPresent()) {
                  throw conflict
                      .get()
                      .failure(pipeline.name(), pipeline.log(), sink.get().describe(table));
                }
                List<Commit> later =
                    state
                        .table(table)
                        .commitsAfter(Markers.deliveredThrough(state, table, snapshot.marker()));
                return new SinkRows(
                    snapshot,
                    pipeline.log(),
                    Tail.of(later.stream().flatMap(commit -> commit.slices().stream()).toList()));
              } catch (RuntimeException e) {
                snapshot.close();
                throw e;
              }
            });
  }

  SinkSnapshot snapshot() {
    return snapshot;
  }

  /**
   * The rows of the sink that the log leaves alone, and then the log's own. The columns must
   * include those of the key.
   */
  void forEach(List<Column> columns, Consumer<RowData> ofTheSink, Consumer<RowBatch> ofTheLog) {
    if (tail.changes() == 0) {
      read(columns, ofTheSink);
      tail.slices().forEach(slice -> SliceReader.forEach(location, slice, ofTheLog));
      return;
    }
    Fold fold = Fold.of(location, tail);
    List<Integer> ids = columns.stream().map(Column::id).toList();
    List<Integer> places = fold.columns().stream().map(ids::indexOf).toList();
    if (places.contains(-1)) {
      throw new SkipprException("Its key has changed. Let a sync catch up, and verify again.");
    }
    Function<RowData, Key> keys =
        RowDataKeys.of(
            places.stream().map(columns::get).toList(),
            places.stream().map(ValueHashes.getters(columns)::get).toList());
    read(
        columns,
        row -> {
          if (!fold.touches(keys.apply(row))) {
            ofTheSink.accept(row);
          }
        });
    fold.forEachSurviving(ofTheLog);
  }

  @Override
  public void close() {
    snapshot.close();
  }

  private void read(List<Column> columns, Consumer<RowData> rows) {
    if (!tail.truncates()) {
      JsonRows parser = new JsonRows(columns);
      snapshot.forEach(columns, json -> rows.accept(parser.parse(json)));
    }
  }
}
