package dev.skipprflink.connector.iceberg;

import dev.skipprflink.connector.iceberg.sort.RowSorter;
import dev.skipprflink.connector.iceberg.sort.SortKey;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.batch.Widening;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.MarkerMovedException;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;

/**
 * Writes one part as one Parquet file for each partition. Rows that need neither partitioning nor
 * sorting go straight into their file; others pass through a sorter, so few files are open at a
 * time.
 */
final class IcebergPartWriter implements Destination.PartWriter {
  private final String action;
  private final List<DerivedColumn> derived = new ArrayList<>();
  private final Partitions partitions;
  private final PartFiles files;
  private final Optional<RowSorter> sorter;
  private final Widening widening;
  private int openPartition = -1;

  /**
   * Where the table asks for no order, rows are sorted by the columns with the ids in {@code key}.
   */
  IcebergPartWriter(LakeTable target, TableSchema schema, WantedLayout layout, List<Integer> key) {
    Table table = target.table();
    String description = target.description();
    ColumnLinks links = target.links(schema);
    if (!links.missing().isEmpty()) {
      throw new MarkerMovedException(description); // Writing on would drop those columns' values.
    }
    Writability.checkFilled(table, links, description);
    Map<Integer, Integer> columnByField = new HashMap<>();
    links.links().forEach(link -> columnByField.put(link.field(), link.column()));
    for (WantedLayout.Partition partition : layout.partitions()) {
      if (partition.isDerived()) {
        target
            .storedLayout()
            .fieldFor(partition, links, table.schema())
            .ifPresent(field -> derived.add(new DerivedColumn(field, partition)));
      }
    }
    List<Column> columns = new ArrayList<>(schema.columns());
    for (DerivedColumn each : derived) {
      columns.add(each.column());
      columnByField.put(each.field(), each.column().id());
    }
    TableSchema written = schema.with(columns);
    PartitionSpec spec = table.spec();
    SortOrder order =
        target.isForeign()
            ? AdoptedLayout.sortOrder(table)
            : table.sortOrders().values().stream()
                .filter(LayoutUpdate.sortOrder(layout, links, table.schema())::sameOrder)
                .findFirst()
                .orElse(SortOrder.unsorted());
    List<SortKey> asked =
        target.isForeign()
            ? AdoptedLayout.sortKeys(order, written, columnByField)
            : layout.order().stream().map(SortKey::ascending).toList();
    List<SortKey> keys =
        asked.isEmpty()
            ? key.stream().map(id -> SortKey.ascending(Partitions.pathTo(id, columns))).toList()
            : asked;
    this.action = "write to " + description;
    this.widening = new Widening(schema);
    this.partitions = new Partitions(spec, written, columnByField, description);
    this.files = new PartFiles(table, spec, order, columnByField);
    this.sorter =
        spec.fields().isEmpty() && keys.isEmpty() && derived.isEmpty()
            ? Optional.empty()
            : Optional.of(new RowSorter(written, keys, RowSorter.MEMORY_BYTES));
  }

  @Override
  public void write(RowBatch batch) {
    IcebergFailures.attempt(
        action,
        () -> {
          widening.lend(
              batch.vectors(),
              rows -> {
                if (sorter.isPresent()) {
                  sort(rows);
                } else {
                  store(partitions.of(List.of()).applyAsInt(0), rows);
                }
              });
          return null;
        });
  }

  @Override
  public String finish() {
    return IcebergFailures.attempt(
        action,
        () -> {
          sorter.ifPresent(rows -> rows.drainTo(this::store));
          return files.end();
        });
  }

  @Override
  public void close() {
    sorter.ifPresent(RowSorter::close);
    files.close();
  }

  private void sort(VectorSchemaRoot batch) {
    List<FieldVector> added = derived.stream().map(DerivedColumn::newVector).toList();
    try {
      for (int i = 0; i < added.size(); i++) {
        derived.get(i).fill(added.get(i), batch);
      }
      List<FieldVector> all =
          Stream.concat(batch.getFieldVectors().stream(), added.stream()).toList();
      sorter.orElseThrow().add(all, batch.getRowCount(), partitions.of(all));
    } finally {
      added.forEach(FieldVector::close);
    }
  }

  private void store(int partition, VectorSchemaRoot batch) {
    if (partition != openPartition) {
      files.startFile(partitions.folders(partition), partitions.values(partition));
      openPartition = partition;
    }
    files.write(batch);
  }
}
