package dev.skipprflink.connector.iceberg;

import dev.skipprflink.connector.iceberg.sort.SortKey;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.transforms.UnknownTransform;

/**
 * The partition spec and the sort order of an adopted table, which win over the pipeline's keys.
 */
final class AdoptedLayout {
  private AdoptedLayout() {}

  /** One for each of the two that the keys ask for and that the table has otherwise. */
  static List<String> warnings(
      Table table, WantedLayout wanted, ColumnLinks links, String description) {
    Schema schema = table.schema();
    Function<Column, String> name =
        column -> links.fieldId(column).map(schema::findColumnName).orElse(column.name());
    List<String> warnings = new ArrayList<>();

    List<String> spec =
        table.spec().fields().stream()
            .filter(field -> !field.transform().isVoid())
            .map(
                field ->
                    term(field.transform().toString(), schema.findColumnName(field.sourceId())))
            .toList();
    Set<String> asked =
        wanted.partitions().stream()
            .map(
                each ->
                    term(each.transform(), each.isDerived() ? "" : name.apply(each.firstColumn())))
            .collect(Collectors.toSet());
    if (!asked.isEmpty() && !asked.equals(Set.copyOf(spec))) {
      warnings.add(
          warning(description, "partitioning", spec, "batch_partition_fields and batch_time_unit"));
    }

    List<String> order =
        table.sortOrder().fields().stream()
            .map(
                field ->
                    term(field.transform().toString(), schema.findColumnName(field.sourceId()))
                        + (field.direction() == SortDirection.DESC ? " descending" : ""))
            .toList();
    if (!wanted.order().isEmpty()
        && !order.equals(wanted.order().stream().map(WantedLayout::last).map(name).toList())) {
      warnings.add(warning(description, "sort order", order, "batch_order_fields"));
    }
    return warnings;
  }

  /** The table's order, unless it has a transform that Iceberg's library does not know. */
  static SortOrder sortOrder(Table table) {
    return table.sortOrder().fields().stream()
            .anyMatch(field -> field.transform() instanceof UnknownTransform)
        ? SortOrder.unsorted()
        : table.sortOrder();
  }

  /** A source that we do not fill is null in every row, and so needs no key. */
  static List<SortKey> sortKeys(
      SortOrder order, TableSchema schema, Map<Integer, Integer> columnByField) {
    return order.fields().stream()
        .filter(field -> columnByField.containsKey(field.sourceId()))
        .map(
            field ->
                new SortKey(
                    Partitions.pathTo(columnByField.get(field.sourceId()), schema.columns()),
                    field.transform().isIdentity()
                        ? Optional.empty()
                        : Optional.of(
                            Partitions.bind(
                                field.transform(), order.schema().findType(field.sourceId()))),
                    field.direction() == SortDirection.DESC,
                    field.nullOrder() == NullOrder.NULLS_FIRST))
        .toList();
  }

  private static String term(String transform, String column) {
    return transform.equals(WantedLayout.IDENTITY) ? column : transform + "(" + column + ")";
  }

  private static String warning(String table, String what, List<String> terms, String keys) {
    return "The pipeline did not create "
        + table
        + ", so it keeps its own "
        + what
        + " ("
        + (terms.isEmpty() ? "none" : String.join(", ", terms))
        + "), whatever "
        + keys
        + " may say. Change it with another engine, and new files follow.";
  }
}
