package dev.skipprflink.connector.iceberg.parquet;

import dev.skipprflink.job.batch.ArrowParts;
import dev.skipprflink.job.batch.WantedColumn;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.PageReadStore;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.Type;

/**
 * Reads part of a Parquet file straight into Arrow batches, several columns at once. It knows the
 * plain and dictionary encodings, and converts no value. Other files are left to Iceberg's reader.
 */
public final class ParquetBatchReader implements Closeable {
  private static final int BATCH_BYTES = 8 << 20;
  private static final int BATCH_ROWS = 1 << 16;
  private static final Set<String> ENCODINGS =
      Set.of("PLAIN", "PLAIN_DICTIONARY", "RLE_DICTIONARY", "RLE", "BIT_PACKED");

  /** The library shares one decompressor of any other kind among the columns. */
  private static final Set<CompressionCodecName> SHAREABLE =
      Set.of(CompressionCodecName.ZSTD, CompressionCodecName.UNCOMPRESSED);

  private final ParquetFileReader file;
  private final FileScanTask task;
  private final List<StoredField> fields;
  private final BitSet skipped;
  private final Map<StoredField, LeafReader> readers = new HashMap<>();
  private int nextGroup;
  private int position;
  private int groupEnd;
  private int batchRows;
  private boolean isParallel;

  /**
   * @param skipped the positions in the file of the rows to leave out
   */
  public ParquetBatchReader(
      FileIO io, FileScanTask task, List<WantedColumn> columns, BitSet skipped) throws IOException {
    this.file = ParquetColumns.open(io, task.file());
    this.task = task;
    this.skipped = skipped;
    MessageType schema = file.getFileMetaData().getSchema();
    this.fields = columns.stream().map(column -> new StoredField(column, schema)).toList();
  }

  /** Whether this can read the file. If not, it must only be closed. */
  public boolean canRead() {
    return task.file().recordCount() <= Integer.MAX_VALUE
        && leaves().findAny().isPresent()
        && fields.stream().allMatch(StoredField::isReadable)
        && file.getRowGroups().stream()
            .filter(this::isOfTheTask)
            .flatMap(group -> group.getColumns().stream())
            .flatMap(chunk -> chunk.getEncodings().stream())
            .allMatch(encoding -> ENCODINGS.contains(encoding.name()));
  }

  /** Whether the file has values of the field with this id, or of fields inside it. */
  public boolean has(int fieldId) {
    return has(file.getFileMetaData().getSchema(), fieldId);
  }

  /** The next batch, which the caller must close; null after the last. */
  public ArrowRecordBatch next() throws IOException {
    while (position < groupEnd || startGroup()) {
      int from = position;
      position += Math.min(batchRows, groupEnd - position);
      BitSet gaps = skipped.get(from, position);
      int stored = position - from;
      int rows = stored - gaps.cardinality();
      List<ArrowParts> columns = fields.stream().map(field -> new ArrowParts()).toList();
      try (ArrowParts all = new ArrowParts()) {
        read(stored, gaps, columns);
        if (rows > 0) {
          columns.forEach(all::addAll);
          return all.toBatch(rows);
        }
      } finally {
        columns.forEach(ArrowParts::close);
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** Every column's work has ended when this returns or throws. */
  private void read(int stored, BitSet gaps, List<ArrowParts> columns) {
    int rows = stored - gaps.cardinality();
    AtomicReference<RuntimeException> failure = new AtomicReference<>();
    IntStream places = IntStream.range(0, fields.size());
    (isParallel ? places.parallel() : places)
        .forEach(
            place -> {
              try {
                for (StoredField leaf : fields.get(place).leaves()) {
                  gather(readers.get(leaf), stored, gaps);
                }
                fields.get(place).addTo(columns.get(place), rows, readers);
              } catch (IOException e) {
                failure.set(new UncheckedIOException(e));
              } catch (RuntimeException e) {
                failure.set(e);
              }
            });
    if (failure.get() != null) {
      throw failure.get();
    }
  }

  private static void gather(LeafReader leaf, int stored, BitSet gaps) throws IOException {
    leaf.startBatch();
    for (int at = 0; at < stored; ) {
      boolean wanted = !gaps.get(at);
      int change = wanted ? gaps.nextSetBit(at) : gaps.nextClearBit(at);
      int end = change < 0 ? stored : change;
      leaf.advance(end - at, wanted);
      at = end;
    }
  }

  private boolean startGroup() throws IOException {
    while (nextGroup < file.getRowGroups().size()) {
      BlockMetaData group = file.getRowGroups().get(nextGroup++);
      position = groupEnd;
      groupEnd += Math.toIntExact(group.getRowCount());
      if (group.getRowCount() > 0 && isOfTheTask(group)) {
        file.setRequestedSchema(leaves().map(StoredField::descriptor).toList());
        PageReadStore pages = file.readRowGroup(nextGroup - 1);
        double bytes =
            group.getTotalByteSize() + (double) Long.BYTES * fields.size() * group.getRowCount();
        for (StoredField leaf : leaves().toList()) {
          readers.put(
              leaf,
              new LeafReader(
                  leaf.descriptor(), leaf.column().kind(), pages.getPageReader(leaf.descriptor())));
          bytes += readers.get(leaf).expandedBytes();
        }
        batchRows =
            (int) Math.max(1, Math.min(BATCH_ROWS, BATCH_BYTES / bytes * group.getRowCount()));
        isParallel =
            group.getColumns().stream()
                .map(ColumnChunkMetaData::getCodec)
                .allMatch(SHAREABLE::contains);
        return true;
      }
    }
    position = groupEnd;
    return false;
  }

  /** As in Parquet's own reader, a row group belongs to the range that holds its middle. */
  private boolean isOfTheTask(BlockMetaData group) {
    long middle = group.getStartingPos() + group.getCompressedSize() / 2;
    return middle >= task.start() && middle - task.start() < task.length();
  }

  private Stream<StoredField> leaves() {
    return fields.stream().flatMap(field -> field.leaves().stream());
  }

  private static boolean has(Type type, int id) {
    return (type.getId() != null && type.getId().intValue() == id)
        || (!type.isPrimitive()
            && type.asGroupType().getFields().stream().anyMatch(inner -> has(inner, id)));
  }
}
