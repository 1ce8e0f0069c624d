package dev.skipprflink.connector.iceberg;

import dev.skipprflink.connector.iceberg.keyed.TableKey;
import dev.skipprflink.connector.iceberg.parquet.ParquetBatchWriter;
import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.io.Parallel;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.SerializationUtil;

/**
 * The Parquet files of one part, filled one after the other. Small ones are finished several at a
 * time, since each waits for its syncs. Unless the part ends, none is kept.
 */
final class PartFiles implements AutoCloseable {
  private static final int MAX_OPEN_FILES = 16;
  private static final long MAX_OPEN_BYTES = 8L << 20;

  /** What an open column costs, however few its rows. */
  private static final long COLUMN_BYTES = 2L << 10;

  private record OpenFile(ParquetBatchWriter writer, DataFiles.Builder description) {}

  /** What a commit needs to know of a part. None of its files is older than {@code begunMillis}. */
  private record Receipt(long begunMillis, List<DataFile> files) implements Serializable {}

  private final long begunMillis = System.currentTimeMillis();
  private final Table table;
  private final PartitionSpec spec;
  private final SortOrder order;
  private final Schema stored;
  private final Map<Integer, Integer> columnByField;
  private final MetricsConfig metrics;
  private final boolean keyed;
  private final List<OpenFile> open = new ArrayList<>();
  private final List<DataFile> finished = new ArrayList<>();
  private long openBytes;

  /** The files are labelled with this spec and this order, whatever the table has by then. */
  PartFiles(Table table, PartitionSpec spec, SortOrder order, Map<Integer, Integer> columnByField) {
    this.table = table;
    this.spec = spec;
    this.order = order;
    this.columnByField = columnByField;
    this.metrics = MetricsConfig.forTable(table);
    this.keyed = !TableKey.of(table).isEmpty();
    // Columns that others added to the table stay out of our files, whatever their type.
    this.stored =
        TypeUtil.select(
            table.schema(),
            columnByField.keySet().stream()
                .filter(field -> table.schema().findType(field).isPrimitiveType())
                .collect(Collectors.toSet()));
  }

  /** The files that {@link #end} described. */
  static List<DataFile> of(String receipt) {
    return SerializationUtil.<Receipt>deserializeFromBase64(receipt).files();
  }

  /** When the earliest of these parts was begun. */
  static long begunMillis(List<String> receipts) {
    return receipts.stream()
        .mapToLong(
            receipt -> SerializationUtil.<Receipt>deserializeFromBase64(receipt).begunMillis())
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /** Ends the file before, if any. {@code folders} is empty or ends with a slash. */
  void startFile(String folders, StructLike partition) {
    if (open.size() >= MAX_OPEN_FILES || openBytes >= MAX_OPEN_BYTES) {
      finishOpenFiles();
    }
    DataFiles.Builder description = DataFiles.builder(spec).withSortOrder(order);
    if (!spec.fields().isEmpty()) {
      description.withPartition(partition);
    }
    String location =
        table.locationProvider().newDataLocation(folders + UUID.randomUUID() + ".parquet");
    ParquetBatchWriter writer =
        new ParquetBatchWriter(table.io().newOutputFile(location), stored, columnByField, metrics);
    if (keyed) {
      writer.limitRowGroups(TableKey.ROW_GROUP_ROWS);
    }
    open.add(new OpenFile(writer, description));
    openBytes += COLUMN_BYTES * columnByField.size();
  }

  void write(VectorSchemaRoot batch) {
    open.get(open.size() - 1).writer().write(batch);
    if (openBytes < MAX_OPEN_BYTES) {
      batch.getFieldVectors().forEach(vector -> openBytes += vector.getBufferSize());
    }
  }

  /**
   * Returns the receipt, which never leaves the job. It is not Iceberg's JSON for files, since that
   * cannot hold every partition value.
   */
  String end() {
    finishOpenFiles();
    String receipt =
        SerializationUtil.serializeToBase64(new Receipt(begunMillis, List.copyOf(finished)));
    finished.clear();
    return receipt;
  }

  @Override
  public void close() {
    open.forEach(file -> file.writer().close());
    finished.forEach(file -> JobFailures.cleanUp(() -> table.io().deleteFile(file.location())));
  }

  private void finishOpenFiles() {
    Map<OpenFile, DataFile> done = new ConcurrentHashMap<>();
    try {
      Parallel.forEach(open, file -> done.put(file, file.writer().finish(file.description())));
    } finally {
      // If one has failed, close must find the others.
      open.stream().filter(done::containsKey).map(done::get).forEach(finished::add);
    }
    open.clear();
    openBytes = 0;
  }
}
