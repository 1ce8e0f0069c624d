package dev.skipprflink.job.decode;

import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.decode.rules.Limits;
import dev.skipprflink.job.schema.SchemaRegistry;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableSchema;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The writers of the tables that records are coming for. What they hold is bounded, however many
 * tables there are.
 */
final class TableWriters {
  private static final long MAX_HELD_BYTES = 64L << 20;

  /** With ops, a row's record is kept until they have run, and with it all of its lines. */
  private static final long MAX_KEPT_LINES_BYTES = 32L << 20;

  private static final int RECORDS_PER_CHECK = 2048;

  private final Decoding decoding;
  private final Records records;
  private final Consumer<RowBatch> out;

  /** Null without ops. */
  private final OpsRunner ops;

  private final Map<List<String>, TableWriter> byValues = new HashMap<>();
  private final Map<String, TableWriter> byTable = new LinkedHashMap<>();
  private TableWriter ofDefault;
  private Schemas schemas;
  private long keptLinesBytes;
  private int sinceCheck;

  TableWriters(
      Decoding decoding,
      SchemaRegistry registry,
      Records records,
      Deadletters deadletters,
      Consumer<RowBatch> out) {
    this.decoding = decoding;
    this.records = records;
    this.out = out;
    this.ops =
        decoding.hasOps() ? new OpsRunner(decoding, registry, records, deadletters, out) : null;
    this.schemas = registry.schemas();
  }

  /** The writer for these values of the namespace fields; null if they have no table yet. */
  TableWriter of(List<String> values) {
    if (values.isEmpty()) {
      if (ofDefault == null
          && (decoding.policy().autoApprove()
              ? mayBeDefault()
              : !decoding.readSchema(schemas, decoding.table()).columns().isEmpty())) {
        ofDefault = ofTable(decoding.table());
      }
      return ofDefault;
    }
    TableWriter writer = byValues.get(values);
    if (writer == null) {
      String table = schemas.namespaces().get(Namespaces.key(values));
      if (table != null) {
        writer = ofTable(table);
        byValues.put(values, writer);
      }
    }
    return writer;
  }

  /** Hands on the table's rows so far, and then the word that they all go. */
  void truncate(List<String> values) {
    TableWriter writer = of(values);
    if (writer != null) {
      writer.flush();
      out.accept(RowBatch.truncating(writer.table()));
    }
  }

  /**
   * Goes on with newer schemas. A writer that they outdate hands on its rows first. False if they
   * are not new.
   */
  boolean use(Schemas newer) {
    if (newer.equals(schemas)) {
      return false;
    }
    Schemas older = schemas;
    schemas = newer;
    drop(
        writer ->
            writer.waitsForColumns()
                || older.table(writer.table()).revision() != newer.table(writer.table()).revision()
                || !writer.schema().equals(decoding.readSchema(newer, writer.table())));
    return true;
  }

  void afterRecord() {
    if (++sinceCheck < RECORDS_PER_CHECK) {
      return;
    }
    sinceCheck = 0;
    if (byTable.size() > 1
        && byTable.values().stream().mapToLong(TableWriter::heldBytes).sum() > MAX_HELD_BYTES) {
      drop(writer -> true);
    }
  }

  void afterLines(Lines lines) {
    // Large records are few, and must not wait for the next check.
    sinceCheck += lines.length() >> 10;
    if (ops != null) {
      keptLinesBytes += lines.bytes().length;
      if (keptLinesBytes > MAX_KEPT_LINES_BYTES) {
        flush();
      }
    }
  }

  void flush() {
    byTable.values().forEach(TableWriter::flush);
    keptLinesBytes = 0;
    if (ops != null) {
      ops.reportFailures();
    }
  }

  long takeFiltered() {
    return ops == null ? 0 : ops.takeFiltered();
  }

  void discard() {
    byTable.clear();
    byValues.clear();
    ofDefault = null;
  }

  private boolean mayBeDefault() {
    SortedSet<String> tables = decoding.namespaces(schemas);
    return tables.size() < Limits.MAX_NAMESPACES || tables.contains(decoding.table());
  }

  private TableWriter ofTable(String table) {
    return byTable.computeIfAbsent(
        table,
        unused -> {
          Schemas current = schemas;
          TableSchema schema = decoding.readSchema(current, table);
          return new TableWriter(
              table,
              schema,
              records,
              decoding.policy().siblings(),
              ops == null ? null : (input, effects) -> ops.stage(table, input, current, effects),
              out);
        });
  }

  private void drop(Predicate<TableWriter> outdated) {
    for (Iterator<TableWriter> all = byTable.values().iterator(); all.hasNext(); ) {
      TableWriter writer = all.next();
      if (outdated.test(writer)) {
        writer.flush();
        all.remove();
      }
    }
    byValues.values().removeIf(writer -> !byTable.containsKey(writer.table()));
    ofDefault = null;
  }
}
