package dev.skipprflink.connector.iceberg;

import static dev.skipprflink.connector.iceberg.ColumnLinks.fold;

import dev.skipprflink.job.schema.Alterations;
import dev.skipprflink.job.schema.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.iceberg.types.Types;

/** The renames and drops that our schema has had, and that the table has yet to follow. */
final class PendingAlterations {
  private final Alterations ours;
  private final int followed;
  private final Function<Column, Optional<Integer>> linkedField;
  private final Set<Integer> dropped = new TreeSet<>();
  private final Map<Integer, String> renamed = new TreeMap<>();
  private final List<String> refusedNames = new ArrayList<>();

  /** {@code followed} is the table's revision. */
  PendingAlterations(
      Alterations ours, int followed, Function<Column, Optional<Integer>> linkedField) {
    this.ours = ours;
    this.followed = followed;
    this.linkedField = linkedField;
  }

  /** The ids of the fields to drop. */
  Set<Integer> dropped() {
    return dropped;
  }

  /** The new names, by field. */
  Map<Integer, String> renamed() {
    return renamed;
  }

  /** The names that another field has, so that ours gets a number after it. */
  List<String> refusedNames() {
    return refusedNames;
  }

  /** Notes what is pending in one record, and returns its fields as they will then be. */
  List<Types.NestedField> in(int record, List<Column> columns, List<Types.NestedField> fields) {
    if (ours.revision() <= followed) {
      return fields;
    }
    Set<Integer> gone = new HashSet<>();
    ours.removedFrom(record).forEach(each -> linkedField.apply(each.column()).ifPresent(gone::add));
    Map<Integer, String> names = new HashMap<>();
    for (Column column : columns) {
      Alterations.Renamed history = ours.renamed().get(column.id());
      if (history != null && history.revision() > followed) {
        linkedField.apply(column).ifPresent(field -> names.put(field, column.name()));
      }
    }
    Set<String> taken = new HashSet<>();
    fields.stream()
        .filter(field -> !gone.contains(field.fieldId()) && !names.containsKey(field.fieldId()))
        .forEach(field -> taken.add(fold(field.name())));
    List<Types.NestedField> after = new ArrayList<>();
    for (Types.NestedField field : fields) {
      if (gone.contains(field.fieldId())) {
        dropped.add(field.fieldId());
      } else if (names.containsKey(field.fieldId())) {
        after.add(rename(field, names.get(field.fieldId()), taken));
      } else {
        after.add(field);
      }
    }
    return after;
  }

  private Types.NestedField rename(Types.NestedField field, String wanted, Set<String> taken) {
    String name = wanted;
    while (!taken.add(fold(name))) {
      refusedNames.add(wanted);
      name += "_" + field.fieldId();
    }
    if (!name.equals(field.name())) {
      renamed.put(field.fieldId(), name);
    }
    return Types.NestedField.from(field).withName(name).build();
  }
}
