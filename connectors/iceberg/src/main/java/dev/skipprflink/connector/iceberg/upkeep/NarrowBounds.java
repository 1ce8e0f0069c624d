package dev.skipprflink.connector.iceberg.upkeep;

import dev.skipprflink.job.io.Parallel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * The four-byte bounds that files keep after an int has become a long, or a float a double. Iceberg
 * allows them, but PyIceberg fails on them in any filter. So a table's current snapshot has none.
 */
public final class NarrowBounds {
  private static final Set<Type> WIDE = Set.of(Types.LongType.get(), Types.DoubleType.get());

  /** The part of a manifest's entry that Iceberg's readers do not give away. */
  private static final Schema ADDING_SNAPSHOT =
      new Schema(Types.NestedField.optional(1, "snapshot_id", Types.LongType.get()));

  private NarrowBounds() {}

  /** Whether a column was promoted, so that files of the first schema now have such bounds. */
  public static boolean wasPromoted(Schema before, Schema now) {
    return TypeUtil.indexById(now.asStruct()).values().stream()
        .filter(field -> WIDE.contains(field.type()))
        .anyMatch(
            field ->
                before.findField(field.fieldId()) != null
                    && !before.findType(field.fieldId()).equals(field.type()));
  }

  /** The files, with bounds and partitions of the types that the table has now. */
  public static List<DataFile> widen(List<DataFile> files, Table table) {
    return table.schemas().values().stream().anyMatch(before -> wasPromoted(before, table.schema()))
        ? files.stream().map(file -> widen(file, table)).toList()
        : files;
  }

  private static DataFile widen(DataFile file, Table table) {
    Schema schema = table.schema();
    PartitionSpec spec = table.specs().get(file.specId());
    // The builder's own way to copy a file fails on a narrow partition.
    DataFiles.Builder wide =
        DataFiles.builder(spec)
            .withPath(file.location())
            .withFormat(file.format())
            .withFileSizeInBytes(file.fileSizeInBytes())
            .withSplitOffsets(file.splitOffsets())
            .withEncryptionKeyMetadata(file.keyMetadata())
            .withSortOrder(
                file.sortOrderId() == null ? null : table.sortOrders().get(file.sortOrderId()))
            .withFirstRowId(file.firstRowId());
    if (spec.isPartitioned()) {
      wide.withPartition(widen(file.partition(), spec));
    }
    return wide.withMetrics(
            new Metrics(
                file.recordCount(),
                file.columnSizes(),
                file.valueCounts(),
                file.nullValueCounts(),
                file.nanValueCounts(),
                widen(file.lowerBounds(), schema),
                widen(file.upperBounds(), schema)))
        .build();
  }

  /** Writes the manifests again, in the transaction that promotes a column. No row is copied. */
  public static void rewrite(Transaction transaction) {
    Table table = transaction.table();
    if (table.currentSnapshot() == null) {
      return;
    }
    RewriteManifests rewrite = transaction.rewriteManifests();
    Parallel.map(
            table.currentSnapshot().allManifests(table.io()).stream()
                .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
                .toList(),
            manifest -> rewrite(manifest, table))
        .forEach((old, fresh) -> rewrite.deleteManifest(old).addManifest(fresh));
    rewrite.commit();
  }

  /**
   * One of delete files has no bounds of columns, but the list of manifests has its partitions'.
   */
  private static ManifestFile rewrite(ManifestFile old, Table table) {
    int version = TableUtil.formatVersion(table);
    PartitionSpec spec = table.specs().get(old.partitionSpecId());
    OutputFile fresh =
        table
            .io()
            .newOutputFile(
                ((HasTableOperations) table)
                    .operations()
                    .metadataFileLocation(UUID.randomUUID() + "-m0.avro"));
    try {
      List<Long> snapshots = addingSnapshots(old, table);
      return old.content() == ManifestContent.DATA
          ? copy(
              ManifestFiles.read(old, table.io(), table.specs()),
              snapshots,
              file -> widen(file, table),
              ManifestFiles.write(version, spec, fresh, null))
          : copy(
              ManifestFiles.readDeleteManifest(old, table.io(), table.specs()),
              snapshots,
              file -> file,
              ManifestFiles.writeDeleteManifest(version, spec, fresh, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <F extends ContentFile<F>> ManifestFile copy(
      ManifestReader<F> files, List<Long> snapshots, UnaryOperator<F> change, ManifestWriter<F> out)
      throws IOException {
    try (files;
        out) {
      for (F file : files) {
        out.existing(
            change.apply(file),
            snapshots.get(file.pos().intValue()),
            file.dataSequenceNumber(),
            file.fileSequenceNumber());
      }
    }
    return out.toManifestFile();
  }

  /** By the place of each entry. */
  private static List<Long> addingSnapshots(ManifestFile manifest, Table table) throws IOException {
    List<Long> ids = new ArrayList<>();
    try (CloseableIterable<StructLike> entries =
        InternalData.read(FileFormat.AVRO, table.io().newInputFile(manifest))
            .project(ADDING_SNAPSHOT)
            .build()) {
      entries.forEach(
          entry ->
              ids.add(Objects.requireNonNullElse(entry.get(0, Long.class), manifest.snapshotId())));
    }
    return ids;
  }

  private static Map<Integer, ByteBuffer> widen(Map<Integer, ByteBuffer> bounds, Schema schema) {
    if (bounds == null) {
      return null;
    }
    Map<Integer, ByteBuffer> wide = new HashMap<>(bounds);
    wide.replaceAll(
        (field, bound) -> {
          Type type = schema.findType(field);
          return isNarrow(bound, type)
              ? Conversions.toByteBuffer(type, Conversions.fromByteBuffer(type, bound))
              : bound;
        });
    return wide;
  }

  private static StructLike widen(StructLike partition, PartitionSpec spec) {
    PartitionData wide = new PartitionData(spec.partitionType());
    for (int i = 0; i < wide.size(); i++) {
      Object value = partition.get(i, Object.class);
      if (value instanceof Integer number && wide.getType(i).equals(Types.LongType.get())) {
        value = number.longValue();
      } else if (value instanceof Float number && wide.getType(i).equals(Types.DoubleType.get())) {
        value = number.doubleValue();
      }
      wide.set(i, value);
    }
    return wide;
  }

  /** The type is null if the column was dropped. */
  private static boolean isNarrow(ByteBuffer bound, Type type) {
    return type != null && WIDE.contains(type) && bound.remaining() < Long.BYTES;
  }
}
