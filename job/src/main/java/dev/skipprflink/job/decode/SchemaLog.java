package dev.skipprflink.job.decode;

import dev.skipprflink.job.decode.rules.Excerpts;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType.Kind;
import dev.skipprflink.job.schema.TableSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the user what was added to a schema. */
final class SchemaLog {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaLog.class);

  private SchemaLog() {}

  static void newFields(TableSchema before, TableSchema after) {
    if (after.lastId() > before.lastId() && LOG.isInfoEnabled()) {
      after
          .fieldPaths()
          .forEach(
              (id, path) -> {
                if (id > before.lastId()) {
                  LOG.info("Discovered new field: {}", Excerpts.of(path));
                }
              });
    }
  }

  static void newSiblings(TableSchema before, TableSchema after) {
    if (after.lastId() > before.lastId()) {
      newSiblings(after.columns(), "", before.lastId());
    }
  }

  private static void newSiblings(List<Column> columns, String prefix, int lastOldId) {
    Map<String, Column> bySource = new HashMap<>();
    for (Column column : columns) {
      Column first = bySource.putIfAbsent(column.source(), column);
      if (first != null && column.id() > lastOldId) {
        LOG.warn(
            "Column '{}' holds whole numbers, so its fractions go to the new column '{}'",
            Excerpts.of(prefix + first.name()),
            Excerpts.of(prefix + column.name()));
      }
      Column inner = column;
      while (inner.kind() == Kind.ARRAY) {
        inner = inner.element();
      }
      newSiblings(inner.children(), prefix + column.name() + ".", lastOldId);
    }
  }
}
