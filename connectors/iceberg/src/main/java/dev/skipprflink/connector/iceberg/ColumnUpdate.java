package dev.skipprflink.connector.iceberg;

import dev.skipprflink.connector.iceberg.upkeep.NarrowBounds;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;

/** Makes a table's columns follow ours, and stores the links to them, inside a transaction. */
final class ColumnUpdate {
  private ColumnUpdate() {}

  /**
   * {@code target} is the transaction's table. Each step needs the names that the one before gave,
   * so its links are asked for afresh.
   */
  static void apply(Transaction transaction, LakeTable target, TableSchema ours) {
    ColumnLinks now = target.links(ours);
    Schema theirs = transaction.table().schema();
    if (!now.renamed().isEmpty() || !now.widened().isEmpty()) {
      UpdateSchema update = transaction.updateSchema();
      now.widened()
          .forEach(
              (field, column) ->
                  update.updateColumn(
                      theirs.findColumnName(field),
                      IcebergTypes.type(column, Column::id).asPrimitiveType()));
      now.renamed()
          .forEach((field, name) -> update.renameColumn(theirs.findColumnName(field), name));
      update.commit();
      if (now.widened().values().stream()
          .anyMatch(column -> column.kind() != ColumnType.Kind.DECIMAL)) {
        NarrowBounds.rewrite(transaction);
      }
      now = target.links(ours);
    }
    if (!now.missing().isEmpty()) {
      add(transaction, now.missing());
      now = target.links(ours);
    }
    if (!now.overtaking().isEmpty()) {
      Schema added = transaction.table().schema();
      UpdateSchema update = transaction.updateSchema();
      now.overtaking()
          .forEach(
              (field, other) ->
                  update.moveBefore(added.findColumnName(field), added.findColumnName(other)));
      update.commit();
    }
    List<ColumnLinks.Link> links = target.links(ours).links();
    if (!links.equals(target.storedLinks())) {
      target.properties().storeLinks(transaction, links);
    }
  }

  private static void add(Transaction transaction, List<ColumnLinks.Missing> missing) {
    Schema theirs = transaction.table().schema();
    UpdateSchema update = transaction.updateSchema();
    for (ColumnLinks.Missing each : missing) {
      update.addColumn(
          each.parentField().map(theirs::findColumnName).orElse(null),
          each.column().name(),
          IcebergTypes.type(each.column(), Column::id));
    }
    update.commit();
  }
}
