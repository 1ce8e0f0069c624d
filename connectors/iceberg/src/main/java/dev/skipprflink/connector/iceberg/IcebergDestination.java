package dev.skipprflink.connector.iceberg;

import dev.skipprflink.config.Check;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.connector.iceberg.keyed.TableKey;
import dev.skipprflink.connector.iceberg.upkeep.TableUpkeep;
import dev.skipprflink.job.change.Removal;
import dev.skipprflink.job.connector.Connector;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.FileKeys;
import dev.skipprflink.job.connector.MarkerMovedException;
import dev.skipprflink.job.connector.PipelineId;
import dev.skipprflink.job.connector.Upkeep;
import dev.skipprflink.job.decode.Deadletter;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableNames;
import dev.skipprflink.job.schema.TableSchema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.util.SnapshotUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pipeline's tables in one namespace of an Iceberg catalog. */
public final class IcebergDestination implements Destination {
  private static final long serialVersionUID = 1L;

  static {
    IcebergThreads.endWithTheJob();
  }

  private static final Logger LOG = LoggerFactory.getLogger(IcebergDestination.class);

  private static final int PREPARE_ATTEMPTS = 3;

  /** Marks the snapshots that a pipeline delivered. */
  public static final String SUMMARY_PIPELINE = "skippr.pipeline";

  private final Lake lake;
  private final String namespace;
  private final PipelineId pipeline;
  private final FileKeys keys;
  private final TableSettings settings;
  private final ConcurrentHashMap.KeySetView<String, Boolean> warned =
      ConcurrentHashMap.newKeySet();

  IcebergDestination(
      Lake lake, String namespace, PipelineId pipeline, FileKeys keys, TableSettings settings) {
    this.settings = settings;
    this.lake = lake;
    this.namespace = namespace;
    this.pipeline = pipeline;
    this.keys = keys;
  }

  static Destination of(
      Lake lake, String namespace, TableSettings settings, Connector.Context context) {
    return new IcebergDestination(
        lake, namespace, context.pipeline(), FileKeys.of(context.transform()), settings);
  }

  /** Loads the table's newest version, and changes nothing. Refuses a table that is not ours. */
  public Optional<LakeTable> load(String table) {
    Optional<LakeTable> loaded = find(table);
    if (loaded.isPresent()
        && !settings.adopt()
        && LakeTable.hasRows(loaded.get().table())
        && !PipelineProperties.hasAnyMarker(loaded.get().table().properties())
        && !PipelineProperties.isAdopted(loaded.get().table().properties())) {
      throw new SkipprException(
          "Pipeline '"
              + pipeline.name()
              + "' will not use "
              + describe(table)
              + ", because it has rows that no pipeline wrote. To add to those rows, set 'adopt: true' in"
              + " the sink's settings. Otherwise point the sink at another namespace, or drop the table.");
    }
    return loaded;
  }

  @Override
  public Optional<Path> localPath() {
    return lake.localPath();
  }

  @Override
  public List<Check> probe() {
    return lake.probe(namespace);
  }

  @Override
  public String describe(String table) {
    return lake.describe(identifier(table));
  }

  @Override
  public List<String> markedTables(Predicate<String> wanted) {
    return IcebergFailures.attempt(
            "list the tables of " + namespace,
            () -> lake.catalog().listTables(Namespace.of(namespace)))
        .stream()
        .map(TableIdentifier::name)
        .filter(wanted)
        .filter(table -> find(table).flatMap(LakeTable::marker).isPresent())
        .toList();
  }

  @Override
  public Optional<Marker> marker(String table) {
    Optional<LakeTable> loaded = load(table);
    Optional<Marker> marker = loaded.flatMap(LakeTable::marker);
    if (marker.isPresent()) {
      lake.repair(identifier(table));
      warnIfRolledBack(table, loaded.get().table(), marker.get());
    }
    return marker;
  }

  @Override
  public Optional<Marker> peekMarker(String table) {
    return load(table).flatMap(LakeTable::marker);
  }

  @Override
  public Optional<TableSchema> schema(String table) {
    return find(table).map(LakeTable::storedSchema);
  }

  @Override
  public Optional<TableSchema> columnsToAdopt(String table) {
    Optional<LakeTable> found = load(table).filter(loaded -> loaded.columnsToAdopt().isPresent());
    found.ifPresent(loaded -> Writability.check(loaded.table(), describe(table)));
    if (table.equals(TableNames.deadletters(pipeline.name()))) {
      // Its columns are fixed, and a deadletter has nowhere else to go.
      found.ifPresent(
          loaded ->
              Writability.checkFilled(
                  loaded.table(), loaded.links(Deadletter.SCHEMA), describe(table)));
      return Optional.empty();
    }
    return found.flatMap(LakeTable::columnsToAdopt);
  }

  @Override
  public void adopt(String table, TableSchema schema) {
    LakeTable found = existing(table);
    if (found.isForeign()) {
      warnOfOwnLayout(table, found, schema);
      if (!PipelineProperties.isAdopted(found.table().properties())) {
        IcebergFailures.attempt(
            "write to " + describe(table),
            () -> {
              properties().markAdopted(found.table().updateProperties());
              return null;
            });
      }
    }
  }

  @Override
  public void prepare(String table, TableSchema schema) {
    prepare(table, schema, List.of());
  }

  @Override
  public void prepare(String table, TableSchema schema, List<Integer> key) {
    IcebergFailures.attempt(
        "write to " + describe(table),
        () -> {
          for (int attempt = 1; ; attempt++) {
            try {
              preparation(table, schema, key).commitTransaction();
              return null;
            } catch (CommitFailedException | AlreadyExistsException overtaken) {
              // Iceberg cannot apply a change of columns to a newer version, such as upkeep makes.
              if (attempt == PREPARE_ATTEMPTS) {
                throw overtaken;
              }
            }
          }
        });
  }

  private Transaction preparation(String table, TableSchema schema, List<Integer> key) {
    Optional<LakeTable> loaded = load(table);
    if (loaded.isPresent()
        && loaded.get().marker().isEmpty()
        && loaded.get().hasAnotherMarker()
        && LakeTable.hasRows(loaded.get().table())) {
      LOG.warn(
          "Pipeline '{}' of workspace '{}' starts over in {}, which keeps the rows of another workspace or pipeline.",
          pipeline.name(),
          pipeline.workspace(),
          describe(table));
    }
    Transaction transaction =
        loaded.map(found -> found.table().newTransaction()).orElseGet(() -> create(table, schema));
    boolean foreign = loaded.filter(LakeTable::isForeign).isPresent();
    if (foreign && !PipelineProperties.isAdopted(transaction.table().properties())) {
      properties().markAdopted(transaction.updateProperties());
    }
    LakeTable target = new LakeTable(transaction.table(), properties(), describe(table));
    new AlterUpdate(target).apply(transaction, schema);
    ColumnUpdate.apply(transaction, target, schema);
    if (foreign) {
      warnOfOwnLayout(table, loaded.get(), schema);
    } else {
      WantedLayout wanted = layout(table, target.atLeastAsWide(schema));
      warnOnce(wanted.warnings());
      LayoutUpdate.apply(transaction, target, schema, wanted);
    }
    if (!key.isEmpty()) {
      loaded.ifPresent(found -> TableKey.requireFormat(found.table(), describe(table)));
      TableKey.set(transaction, target.fields(schema, key));
    }
    return transaction;
  }

  @Override
  public void checkAlteration(String table, TableSchema before, TableSchema after) {
    load(table).ifPresent(found -> new AlterUpdate(found).check(before, after));
  }

  /** The files of a table that the pipeline did not create stay, since others may use them. */
  @Override
  public void drop(String table) {
    load(table)
        .ifPresent(
            found ->
                IcebergFailures.attempt(
                    "drop " + describe(table),
                    () -> {
                      lake.drop(identifier(table), !found.isForeign());
                      return null;
                    }));
  }

  @Override
  public PartWriter openPart(String table, TableSchema schema) {
    return openPart(table, schema, List.of());
  }

  @Override
  public PartWriter openPart(String table, TableSchema schema, List<Integer> key) {
    LakeTable target = existing(table);
    TableSchema written = target.atLeastAsWide(schema);
    return new IcebergPartWriter(
        target,
        written,
        target.isForeign() ? WantedLayout.of(FileKeys.NONE, written) : layout(table, written),
        key);
  }

  @Override
  public void commit(String table, Optional<Marker> from, Marker to, List<String> parts) {
    commit(table, from, to, parts, new Removal.Nothing());
  }

  @Override
  public void commit(
      String table, Optional<Marker> from, Marker to, List<String> parts, Removal removal) {
    IcebergFailures.attempt(
        "commit to " + describe(table),
        () -> {
          new RangeCommit(properties(), settings.upkeep(), describe(table), from, to, parts)
              .run(() -> existing(table), removal);
          return null;
        });
  }

  @Override
  public Optional<Upkeep> upkeep(String table) {
    return Optional.of(
        new TableUpkeep(
            () -> find(table).map(LakeTable::table), settings.upkeep(), describe(table)));
  }

  Lake lake() {
    return lake;
  }

  String namespace() {
    return namespace;
  }

  private Transaction create(String table, TableSchema schema) {
    return lake.create(
        identifier(table),
        new Schema(IcebergTypes.fields(schema.columns(), Column::id)),
        Map.of(
            TableProperties.FORMAT_VERSION,
            "2",
            TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
            "true"));
  }

  private void warnOfOwnLayout(String table, LakeTable found, TableSchema schema) {
    warnOnce(
        AdoptedLayout.warnings(
            found.table(), layout(table, schema), found.links(schema), describe(table)));
  }

  private void warnOnce(List<String> warnings) {
    warnings.stream().filter(warned::add).forEach(warning -> LOG.warn("{}", warning));
  }

  private WantedLayout layout(String table, TableSchema schema) {
    return WantedLayout.of(
        table.equals(TableNames.deadletters(pipeline.name())) ? FileKeys.NONE : keys, schema);
  }

  private void warnIfRolledBack(String name, Table table, Marker marker) {
    for (Snapshot snapshot : table.snapshots()) {
      if (snapshot.summary() != null
          && RangeCommit.entries(marker).equals(snapshot.summary().get(RangeCommit.SUMMARY_ENTRIES))
          && !SnapshotUtil.currentAncestorIds(table).contains(snapshot.snapshotId())) {
        LOG.warn(
            "A rollback took delivered rows out of {}. They count as deleted, and are not delivered again.",
            describe(name));
      }
    }
  }

  private LakeTable existing(String table) {
    return load(table).orElseThrow(() -> new MarkerMovedException(describe(table)));
  }

  private Optional<LakeTable> find(String table) {
    return IcebergFailures.attempt(
        "read " + describe(table),
        () -> {
          try {
            return Optional.of(
                new LakeTable(
                    lake.catalog().loadTable(identifier(table)), properties(), describe(table)));
          } catch (NoSuchTableException e) {
            return Optional.empty();
          }
        });
  }

  private TableIdentifier identifier(String table) {
    return TableIdentifier.of(Namespace.of(namespace), table);
  }

  private PipelineProperties properties() {
    return new PipelineProperties(pipeline);
  }
}
