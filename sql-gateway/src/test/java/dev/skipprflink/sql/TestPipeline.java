package dev.skipprflink.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.conf.FlinkProfiles;
import dev.skipprflink.config.Environment;
import dev.skipprflink.config.SchemaPolicy;
import dev.skipprflink.config.Transform;
import dev.skipprflink.connector.iceberg.DuckdbSink;
import dev.skipprflink.connector.iceberg.IcebergDestination;
import dev.skipprflink.connector.iceberg.TableSettings;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.change.Fold;
import dev.skipprflink.job.change.Removal;
import dev.skipprflink.job.change.Tail;
import dev.skipprflink.job.connector.Connector;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.PipelineId;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.connector.TaskEnvironment;
import dev.skipprflink.job.decode.Decoder;
import dev.skipprflink.job.decode.Decoding;
import dev.skipprflink.job.decode.JsonLayout;
import dev.skipprflink.job.decode.Layout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.decode.RoutedLayout;
import dev.skipprflink.job.decode.TypedLayout;
import dev.skipprflink.job.log.Change;
import dev.skipprflink.job.log.Commit;
import dev.skipprflink.job.log.Epoch;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.log.Markers;
import dev.skipprflink.job.log.Reclaimer;
import dev.skipprflink.job.log.SegmentNames;
import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.Declaration;
import dev.skipprflink.job.schema.Effect;
import dev.skipprflink.job.schema.SchemaEdit;
import dev.skipprflink.job.schema.SchemaJson;
import dev.skipprflink.job.schema.TableNames;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.job.segment.SegmentWriter;
import dev.skipprflink.sql.export.ArrowBatches;
import dev.skipprflink.sql.export.ResultBatches;
import dev.skipprflink.sql.export.RowBatches;
import dev.skipprflink.sql.result.Cells;
import dev.skipprflink.sql.scan.FlinkTypes;
import dev.skipprflink.sql.table.Pipelines;
import dev.skipprflink.sql.table.StatementTables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.flink.configuration.Configuration;

/** A pipeline whose log and lake a test fills step by step, with no Flink job. */
final class TestPipeline {
  private final Path root;
  private final String name;
  private final DiskLogLocation location;
  private final IcebergDestination lake;
  private Optional<Destination> sink;
  private LogLocation seenByQueries;
  private String table;
  private List<Transform.Aggregate> aggregates = List.of();
  private Transform transform = Transform.NONE;

  /** It starts with an Iceberg sink. */
  TestPipeline(Path root, String name) {
    this.root = root;
    this.name = name;
    this.location = DiskLogLocation.of(root.resolve("data"), "test", name);
    this.seenByQueries = location;
    this.table = TableNames.rows(name);
    Connector.Context context =
        new Connector.Context(
            new PipelineId("test", name),
            root,
            Optional.empty(),
            Duration.ofSeconds(1),
            Transform.NONE,
            TaskEnvironment.of(Environment.of(Map.of())));
    this.lake =
        (IcebergDestination)
            new DuckdbSink()
                .destination(
                    new DuckdbSink.Settings("lake", TableNames.rows(name), TableSettings.DEFAULT),
                    context);
    this.sink = Optional.of(lake);
  }

  static SqlSession session(TestPipeline... pipelines) {
    Map<String, TestPipeline> byName = new LinkedHashMap<>();
    Stream.of(pipelines).forEach(each -> byName.put(each.name, each));
    Configuration flink = FlinkProfiles.local();
    flink.setString("parallelism.default", "3");
    flink.setString("io.tmp.dirs", pipelines[0].temp().toString());
    return new SqlSession(List.copyOf(byName.keySet()), name -> byName.get(name).pipeline(), flink);
  }

  /** Reads and closes the result. Each row is its cells with '|' between them. */
  static List<String> lines(QueryResult result) {
    try (result) {
      List<String> lines = new ArrayList<>();
      result.rows().forEachRemaining(row -> lines.add(line(row)));
      return lines;
    }
  }

  static String line(List<Object> row) {
    return row.stream()
        .map(value -> value == null ? "null" : Cells.text(value))
        .collect(Collectors.joining("|"));
  }

  /**
   * All rows of the default namespace, read without Flink. Read by column, they must be the same.
   */
  List<String> rows() {
    Optional<String> namespace = Optional.of(TableNames.rows(name));
    List<List<Object>> rows = new ArrayList<>();
    try (QueryResult result = session(this).df(Optional.of(name), namespace)) {
      result.rows().forEachRemaining(rows::add);
    }
    List<Column> columns;
    try (StatementTables tables =
        new StatementTables(new Pipelines(List.of(name), any -> pipeline()))) {
      columns = tables.pin(tables.name(name, namespace.get())).schema().columns();
    }
    ArrowBatches format =
        new ArrowBatches(
            columns.stream().map(Column::name).toList(),
            FlinkTypes.row(columns).getLogicalType().getChildren());
    assertThat(cells(session(this).dfBatches(Optional.of(name), namespace)))
        .isEqualTo(cells(new RowBatches(format, rows.iterator(), () -> true, () -> {})));
    return rows.stream().map(TestPipeline::line).toList();
  }

  /** Reads and closes the result. */
  private static List<String> cells(ResultBatches result) {
    List<String> cells = new ArrayList<>();
    try (result;
        VectorSchemaRoot vectors = VectorSchemaRoot.create(result.schema(), RowBatch.ALLOCATOR)) {
      for (ArrowRecordBatch next = result.next(); next != null; next = result.next()) {
        try (ArrowRecordBatch batch = next) {
          new VectorLoader(vectors).load(batch);
        }
        for (int row = 0; row < vectors.getRowCount(); row++) {
          for (FieldVector vector : vectors.getFieldVectors()) {
            cells.add(spelt(vector.getObject(row)));
          }
        }
      }
    }
    return cells;
  }

  private static String spelt(Object value) {
    if (value instanceof Map<?, ?> fields) {
      return fields.keySet() + spelt(fields.values());
    } else if (value instanceof Collection<?> items) {
      return items.stream().map(TestPipeline::spelt).toList().toString();
    }
    return value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value);
  }

  Pipeline pipeline() {
    return new Pipeline(
        new PipelineId("test", name),
        seenByQueries,
        null,
        new Routes(name, sink, Optional.empty()),
        new Pipeline.Buffer(1, Duration.ZERO),
        new Decoding(
            table,
            TableNames.deadletters(name),
            new Transform(
                Transform.Reshape.NONE, List.of(), List.of(), aggregates, Transform.Files.NONE),
            SchemaPolicy.DEFAULT),
        null);
  }

  TestPipeline withSink(Optional<Destination> other) {
    sink = other;
    return this;
  }

  TestPipeline withAggregate(Transform.Aggregate aggregate) {
    aggregates = List.of(aggregate);
    return this;
  }

  /** The records that follow go through these. */
  TestPipeline withOps(Transform.Op... ops) {
    transform =
        new Transform(
            Transform.Reshape.NONE, List.of(), List.of(ops), List.of(), Transform.NONE.files());
    return this;
  }

  /** The steps that follow work on this table. */
  TestPipeline namespace(String other) {
    table = other;
    return this;
  }

  void showQueries(LogLocation view) {
    seenByQueries = view;
  }

  DiskLogLocation location() {
    return location;
  }

  IcebergDestination lake() {
    return lake;
  }

  Path temp() {
    try {
      return Files.createDirectories(root.resolve("tmp"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The files in a folder of the log. */
  List<String> logFiles(String folder) throws IOException {
    return location.blobs().list(folder);
  }

  TestPipeline declare(Column... columns) {
    Log.open(location).evolve(table, old -> new TableSchema(List.of(columns), 100));
    return this;
  }

  /** Applies fields, written with single quotes, as {@code metadata apply} does. */
  TestPipeline apply(String fields) {
    List<Declaration> declared = SchemaJson.parse(fields.replace('\'', '"'), table);
    Log.open(location).evolve(table, saved -> SchemaEdit.apply(saved, declared, true).schema());
    return this;
  }

  /** Commits JSON lines, written with single quotes, as one entry. */
  TestPipeline ingest(String... lines) {
    return ingestText(String.join("\n", lines).replace('\'', '"'));
  }

  TestPipeline ingestText(String jsonLines) {
    return ingestText(jsonLines, JsonLayout.LINES);
  }

  /** Commits a source's records for a keyed table, written with single quotes, as one entry. */
  TestPipeline send(
      List<Column> columns, List<String> key, Effect.Kind effect, String kinds, String... records) {
    return ingestText(
        String.join("\n", records).replace('\'', '"'),
        new RoutedLayout(
            new TypedLayout(columns),
            List.of(table),
            effect,
            new RoutedLayout.Key(key, RoutedLayout.Nulls.IMPOSSIBLE),
            kinds));
  }

  private TestPipeline ingestText(String jsonLines, Layout layout) {
    byte[] bytes = jsonLines.getBytes(UTF_8);
    Log log = Log.open(location);
    List<RowBatch> batches = new ArrayList<>();
    try (Decoder decoder =
        new Decoder(
            new Decoding(table, TableNames.deadletters(name), transform, SchemaPolicy.DEFAULT),
            log,
            Clock.systemUTC(),
            batches::add)) {
      decoder.decode(new Lines("file:///input", "input", 0, bytes, bytes.length, layout));
      decoder.flush();
    }
    return ingest(batches);
  }

  TestPipeline ingest(List<RowBatch> batches) {
    Log log = Log.open(location);
    Epoch epoch = log.startEpoch(log.nextRun());
    try (SegmentWriter writer = new SegmentWriter(location.blobs(), SegmentNames.fresh(epoch))) {
      for (RowBatch batch : batches) {
        try (batch) {
          writer.write(batch);
        }
      }
      log.commit(new Change.RowsCommitted(epoch, writer.finish(), Map.of(), 0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }

  /** Commits all undelivered rows to the lake, as one file. */
  TestPipeline deliver() {
    Optional<Marker> from = lake.marker(table);
    LogState state = Log.open(location).state();
    TableSchema schema = state.table(table).schema();
    List<Commit> commits =
        state.table(table).commitsAfter(Markers.deliveredThrough(state, table, from));
    Tail tail = Tail.of(commits.stream().flatMap(commit -> commit.slices().stream()).toList());
    Fold fold = Fold.of(location, tail);
    Removal keys = tail.changes() > 0 ? new Removal.Keys(fold, schema) : new Removal.Nothing();
    lake.prepare(table, schema, state.table(table).key());
    try (Destination.PartWriter part = lake.openPart(table, schema)) {
      fold.forEachSurviving(part::write);
      lake.commit(
          table,
          from,
          new Marker(state.logId(), commits.get(commits.size() - 1).entry()),
          List.of(part.finish()),
          tail.truncates() ? new Removal.Everything() : keys);
    }
    return this;
  }

  TestPipeline reclaim() {
    Optional<Marker> marker = lake.marker(table);
    Log log = Log.open(location);
    new Reclaimer(log, Clock.systemUTC())
        .reclaim(table, Markers.deliveredThrough(log.state(), table, marker));
    return this;
  }
}
