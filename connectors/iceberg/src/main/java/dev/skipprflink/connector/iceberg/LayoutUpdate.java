package dev.skipprflink.connector.iceberg;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;

/**
 * Gives a table, which has all our columns, the partition spec and the sort order that the keys ask
 * for. Files that are written already keep theirs.
 */
final class LayoutUpdate {
  private static final String TIME_COLUMN = "_batch_time";
  private static final String ALLOWED_PREFIX = "p_";

  private record SpecField(int source, String transform) {}

  private final Transaction transaction;
  private final Table table;
  private final ColumnLinks links;
  private StoredLayout stored;

  private LayoutUpdate(Transaction transaction, ColumnLinks links, StoredLayout stored) {
    this.transaction = transaction;
    this.table = transaction.table();
    this.links = links;
    this.stored = stored;
  }

  /** {@code target} is the transaction's table. */
  static void apply(
      Transaction transaction, LakeTable target, TableSchema ours, WantedLayout wanted) {
    StoredLayout before = target.storedLayout();
    if (wanted.partitions().isEmpty()
        && wanted.order().isEmpty()
        && before.equals(StoredLayout.NONE)) {
      return;
    }
    StoredLayout after = new LayoutUpdate(transaction, target.links(ours), before).arrange(wanted);
    if (!after.equals(before)) {
      target.properties().storeLayout(transaction, after);
    }
  }

  /** Returns what must be stored in the same commit. */
  private StoredLayout arrange(WantedLayout wanted) {
    boolean partitioned = !wanted.partitions().isEmpty();
    boolean sorted = !wanted.order().isEmpty();
    if (partitioned || stored.partitioned()) {
      partition(wanted.partitions());
    }
    if (sorted || stored.sorted()) {
      SortOrder order = sortOrder(wanted, links, table.schema());
      if (!order.sameOrder(table.sortOrder())) {
        ReplaceSortOrder update = transaction.replaceSortOrder();
        order
            .fields()
            .forEach(field -> update.asc(table.schema().findColumnName(field.sourceId())));
        update.commit();
      }
    }
    return new StoredLayout(partitioned, sorted, stored.derived());
  }

  /** Ascending, with nulls first. It has no id of the table's. */
  static SortOrder sortOrder(WantedLayout wanted, ColumnLinks links, Schema schema) {
    SortOrder.Builder order = SortOrder.builderFor(schema);
    for (List<Column> path : wanted.order()) {
      order.asc(schema.findColumnName(links.fieldId(WantedLayout.last(path)).orElseThrow()));
    }
    return order.build();
  }

  private void partition(List<WantedLayout.Partition> partitions) {
    Map<SpecField, String> wanted = new LinkedHashMap<>();
    List<Integer> sources = partitions.stream().map(this::source).toList();
    for (int i = 0; i < partitions.size(); i++) {
      WantedLayout.Partition partition = partitions.get(i);
      int source = sources.get(i);
      String column = table.schema().findColumnName(source);
      String name =
          partition.isTime() ? partition.prefix() + column + "_" + partition.transform() : column;
      wanted.put(
          new SpecField(source, partition.transform()),
          ReservedNames.forPartition(name, source, partition.transform(), table));
    }
    Map<SpecField, String> current = new LinkedHashMap<>();
    for (PartitionField field : table.spec().fields()) {
      current.put(new SpecField(field.sourceId(), field.transform().toString()), field.name());
    }
    if (current.equals(wanted)) {
      return;
    }
    UpdatePartitionSpec update = transaction.updateSpec();
    current.forEach(
        (field, name) -> {
          if (!wanted.containsKey(field)) {
            update.removeField(name);
          } else if (!wanted.get(field).equals(name)) {
            update.renameField(name, wanted.get(field));
          }
        });
    wanted.keySet().removeAll(current.keySet());
    wanted.forEach((field, name) -> update.addField(name, term(field)));
    update.commit();
  }

  /** Adds the derived column, if one is needed and missing. */
  private int source(WantedLayout.Partition partition) {
    int first = links.fieldId(partition.firstColumn()).orElseThrow();
    if (!partition.isDerived()) {
      return first;
    }
    Optional<Integer> known = stored.fieldFor(partition, links, table.schema());
    if (known.isPresent()) {
      return known.get();
    }
    String name =
        ReservedNames.forColumn(
            partition.isTime()
                ? TIME_COLUMN
                : ALLOWED_PREFIX + table.schema().findColumnName(first).replace('.', '_'),
            table);
    transaction
        .updateSchema()
        .addColumn(null, name, IcebergTypes.type(Column.of(0, name, partition.type()), Column::id))
        .commit();
    int field = table.schema().findField(name).fieldId();
    stored =
        stored.with(new StoredLayout.Derived(field, StoredLayout.Derived.of(partition, links)));
    return field;
  }

  private Term term(SpecField field) {
    String column = table.schema().findColumnName(field.source());
    return switch (field.transform()) {
      case WantedLayout.IDENTITY -> Expressions.ref(column);
      case "year" -> Expressions.year(column);
      case "month" -> Expressions.month(column);
      case "day" -> Expressions.day(column);
      case "hour" -> Expressions.hour(column);
      default -> throw new IllegalArgumentException("the config allowed " + field.transform());
    };
  }
}
