package dev.skipprflink.connector.iceberg;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/**
 * What a pipeline's keys have made of a table. A spec or a sort order that they did not make is not
 * undone when there are no keys.
 *
 * @param derived the columns that only the Iceberg table has
 */
record StoredLayout(boolean partitioned, boolean sorted, List<Derived> derived) {
  static final StoredLayout NONE = new StoredLayout(false, false, List.of());

  /** The field {@code field} holds the allowed values of the field {@code of}, or else the time. */
  record Derived(int field, int of) {
    static final int OF_TIME = 0;

    static int of(WantedLayout.Partition partition, ColumnLinks links) {
      return partition.isTime() ? OF_TIME : links.fieldId(partition.firstColumn()).orElseThrow();
    }
  }

  /** The field that holds a derived partition's values, if the table has one of the right type. */
  Optional<Integer> fieldFor(WantedLayout.Partition partition, ColumnLinks links, Schema schema) {
    return derived.stream()
        .filter(each -> each.of() == Derived.of(partition, links))
        .map(Derived::field)
        .filter(
            field ->
                Optional.ofNullable(schema.findType(field))
                    .flatMap(IcebergTypes::columnType)
                    .equals(Optional.of(partition.type())))
        .findFirst();
  }

  boolean isDerived(int field) {
    return derived.stream().anyMatch(each -> each.field() == field);
  }

  StoredLayout with(Derived added) {
    return new StoredLayout(
        partitioned, sorted, Stream.concat(derived.stream(), Stream.of(added)).toList());
  }
}
