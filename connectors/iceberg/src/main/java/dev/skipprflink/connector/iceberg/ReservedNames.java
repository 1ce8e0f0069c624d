package dev.skipprflink.connector.iceberg;

import static dev.skipprflink.connector.iceberg.ColumnLinks.fold;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Table;

/**
 * Keeps users' columns apart from derived columns and partition fields. Those take a name that is
 * free; but Iceberg never lets a column have the name of a partition field, even a former one, so a
 * column that comes later goes into the table as {@code <name>_<id>}.
 */
final class ReservedNames {
  private ReservedNames() {}

  /** Our schema, under the names that its columns can have in the table. */
  static TableSchema avoid(
      TableSchema ours, Table table, StoredLayout layout, List<ColumnLinks.Link> links) {
    // For each reserved name, the one field that may have it, or 0.
    Map<String, Integer> reserved = new HashMap<>();
    for (PartitionField field : partitionFields(table)) {
      if (table.schema().findField(field.name()) == null) {
        reserved.put(fold(field.name()), field.transform().isIdentity() ? field.sourceId() : 0);
      }
    }
    for (StoredLayout.Derived derived : layout.derived()) {
      Optional.ofNullable(table.schema().findColumnName(derived.field()))
          .ifPresent(name -> reserved.put(fold(name), 0));
    }
    if (reserved.isEmpty()) {
      return ours;
    }
    Map<Integer, Integer> fieldByColumn = new HashMap<>();
    links.forEach(link -> fieldByColumn.put(link.column(), link.field()));
    Set<String> taken = new HashSet<>(reserved.keySet());
    ours.columns().forEach(column -> taken.add(fold(column.name())));
    List<Column> columns = new ArrayList<>();
    for (Column column : ours.columns()) {
      Integer owner = reserved.get(fold(column.name()));
      if (owner == null
          || owner.equals(fieldByColumn.get(column.id()))
          || (column.adopted() != null && table.schema().findField(column.nameInTable()) != null)) {
        columns.add(column);
      } else {
        String name = free(column.name() + "_" + column.id(), each -> !taken.contains(fold(each)));
        columns.add(column.named(name));
      }
    }
    return ours.with(columns);
  }

  /**
   * Whether a partition field, even a former one, has the name of this field or of one inside it.
   */
  static boolean namesAPartition(int field, Table table) {
    String path = table.schema().findColumnName(field) + ".";
    return partitionFields(table).stream().anyMatch(each -> (each.name() + ".").startsWith(path));
  }

  /** A name for a derived column. */
  static String forColumn(String wanted, Table table) {
    return freeIn(table, wanted, field -> false);
  }

  /** A name for a partition field: the one it had before, if it was in an earlier spec. */
  static String forPartition(String wanted, int source, String transform, Table table) {
    if (transform.equals(WantedLayout.IDENTITY)
        && partitionFields(table).stream()
            .noneMatch(field -> field.name().equals(wanted) && field.sourceId() != source)) {
      return wanted; // The name of its own column.
    }
    return freeIn(
        table,
        wanted,
        field -> field.sourceId() == source && field.transform().toString().equals(transform));
  }

  private static String freeIn(Table table, String wanted, Predicate<PartitionField> same) {
    Set<String> taken = new HashSet<>();
    table.schema().idToName().values().forEach(name -> taken.add(fold(name)));
    partitionFields(table).stream()
        .filter(same.negate())
        .forEach(field -> taken.add(fold(field.name())));
    return free(wanted, name -> !taken.contains(fold(name)));
  }

  private static String free(String wanted, Predicate<String> isFree) {
    String name = wanted;
    for (int number = 2; !isFree.test(name); number++) {
      name = wanted + "_" + number;
    }
    return name;
  }

  private static List<PartitionField> partitionFields(Table table) {
    return table.specs().values().stream().flatMap(spec -> spec.fields().stream()).toList();
  }
}
