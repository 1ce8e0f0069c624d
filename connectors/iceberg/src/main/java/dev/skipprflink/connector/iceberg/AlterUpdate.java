package dev.skipprflink.connector.iceberg;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.schema.TableSchema;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Renames and drops a table's fields as ALTER TABLE has done to our columns. The table remembers
 * what it has followed, so that an older schema, which a running delivery may hold, undoes nothing.
 */
record AlterUpdate(LakeTable target) {
  private static final Logger LOG = LoggerFactory.getLogger(AlterUpdate.class);

  /**
   * Does nothing unless our schema has a newer revision than the target, which must be the
   * transaction's table.
   */
  void apply(Transaction transaction, TableSchema ours) {
    if (ours.revision() <= target.alterations().revision()) {
      return;
    }
    update(transaction, target.links(ours).pending());
    target.properties().storeAlterations(transaction, ours.alterations());
  }

  /** Refuses a change that the table could not follow. It writes nothing. */
  void check(TableSchema before, TableSchema after) {
    Table table = target.table();
    // Columns that have had no delivery yet are found by the names that they had.
    PendingAlterations pending = target.links(after, target.links(before).links()).pending();
    for (int field : pending.dropped()) {
      checkUnused(table, target.storedLayout(), field);
    }
    if (!pending.refusedNames().isEmpty()) {
      throw refusal(
          "the name '"
              + pending.refusedNames().get(0)
              + "' is taken there, by a partition field or by a column that is not this pipeline's. Choose another");
    }
    Map<Integer, String> wanted = after.fieldPaths();
    wanted.entrySet().removeAll(target.underItsNames(after).fieldPaths().entrySet());
    after
        .alterations()
        .renamed()
        .forEach(
            (column, renamed) -> {
              if (renamed.revision() == after.revision() && wanted.containsKey(column)) {
                throw refusal(
                    "a partition field has, or had, the name '"
                        + wanted.get(column)
                        + "'. Choose another");
              }
            });
    try {
      update(table.newTransaction(), pending);
    } catch (IllegalArgumentException | ValidationException e) {
      throw refusal(String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
    if (target.hasAnotherMarker()) {
      LOG.warn(
          "Another pipeline has filled {} too. It keeps its own names, and adds a dropped column again, until it is altered in the same way.",
          target.description());
    }
  }

  private static void update(Transaction transaction, PendingAlterations pending) {
    if (pending.dropped().isEmpty() && pending.renamed().isEmpty()) {
      return;
    }
    Schema theirs = transaction.table().schema();
    UpdateSchema update = transaction.updateSchema();
    pending.dropped().forEach(field -> update.deleteColumn(theirs.findColumnName(field)));
    pending
        .renamed()
        .forEach((field, name) -> update.renameColumn(theirs.findColumnName(field), name));
    update.commit();
  }

  private void checkUnused(Table table, StoredLayout layout, int field) {
    Schema schema = table.schema();
    Set<Integer> fields = TypeUtil.indexById(Types.StructType.of(schema.findField(field))).keySet();
    String name = schema.findColumnName(field);
    for (PartitionSpec spec : table.specs().values()) {
      if (spec.fields().stream().anyMatch(each -> fields.contains(each.sourceId()))) {
        throw refusal(
            "it is, or was, partitioned by '"
                + name
                + "', and engines need that column to read its files");
      }
    }
    for (StoredLayout.Derived derived : layout.derived()) {
      if (fields.contains(derived.of())
          && table.spec().fields().stream().anyMatch(each -> each.sourceId() == derived.field())) {
        throw refusal(
            "it is partitioned by the values of '"
                + name
                + "'. Take the column out of batch_partition_fields, and deliver a row first");
      }
    }
    if (table.sortOrder().fields().stream().anyMatch(each -> fields.contains(each.sourceId()))) {
      throw refusal(
          "it is sorted by '"
              + name
              + "'. Take the column out of batch_order_fields, or of the table's sort order, and deliver a row first");
    }
  }

  private SkipprException refusal(String why) {
    return new SkipprException(
        "Cannot alter " + target.description() + ": " + why + ". Nothing was changed.");
  }
}
