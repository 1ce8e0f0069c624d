package dev.skipprflink.job.decode;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The columns that ops see. They know a field by one name, so they never see siblings: a record
 * whose value went to one has that sibling's type under the field's own name.
 */
final class OpsInput {
  private OpsInput() {}

  /**
   * For the records that use these siblings, by id. Of several for one field, text takes them all.
   */
  static TableSchema of(TableSchema read, Set<Integer> siblings) {
    return read.with(oneForEachField(read.columns(), siblings));
  }

  private static List<Column> oneForEachField(List<Column> columns, Set<Integer> siblings) {
    Map<String, Column> bySource = new LinkedHashMap<>();
    for (Column column : columns) {
      bySource.merge(
          column.source(),
          column,
          (chosen, sibling) -> {
            boolean settled =
                siblings.contains(chosen.id()) && sibling.kind() != ColumnType.Kind.STRING;
            return siblings.contains(sibling.id()) && !settled
                ? sibling.named(chosen.name())
                : chosen;
          });
    }
    return bySource.values().stream()
        .map(column -> column.withChildren(oneForEachField(column.children(), siblings)))
        .toList();
  }
}
