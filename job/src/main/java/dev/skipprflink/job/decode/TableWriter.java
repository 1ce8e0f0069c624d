package dev.skipprflink.job.decode;

import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.decode.build.BatchBuilder;
import dev.skipprflink.job.decode.build.TableBuilder;
import dev.skipprflink.job.decode.rules.Cell;
import dev.skipprflink.job.decode.rules.Fit;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.decode.rules.Siblings;
import dev.skipprflink.job.decode.rules.Value;
import dev.skipprflink.job.schema.TableSchema;
import java.util.Optional;
import java.util.function.Consumer;

/** Makes rows of one table's records, for as long as the schema that they are read into stays. */
final class TableWriter {
  private final String table;
  private final TableSchema schema;
  private final Records records;
  private final boolean siblings;
  private final TableBuilder builder;

  /** Null without ops. */
  private final OpsStage ops;

  private final boolean mayScan;

  /** {@code ops} may be null. If not, it takes the batches, and {@code out} is not used. */
  TableWriter(
      String table,
      TableSchema schema,
      Records records,
      boolean siblings,
      OpsStage ops,
      Consumer<RowBatch> out) {
    this.table = table;
    this.schema = schema;
    this.records = records;
    this.siblings = siblings;
    this.ops = ops;
    this.builder = new TableBuilder(table, schema, ops == null ? out : ops::apply);
    this.mayScan = (ops == null || ops.compiles()) && fixConstants();
  }

  String table() {
    return table;
  }

  TableSchema schema() {
    return schema;
  }

  BatchBuilder batch() {
    return builder.batch();
  }

  /** Whether the schemas of other tables could make a difference to this one. */
  boolean waitsForColumns() {
    return ops != null && !ops.compiles();
  }

  /** The fast way, which may decline any record. */
  boolean scan(Lines lines, RecordCursor record, int ordinal) {
    if (!mayScan) {
      return false;
    }
    if (ops != null) {
      ops.expect(batch().nextRow(), lines, ordinal);
    }
    return record.scanInto(builder);
  }

  /** Returns false, and adds nothing, if the record needs a column that the schema lacks. */
  boolean add(Value.Fields record, Lines lines, int length, int ordinal) throws Rejection {
    Fit fit = fit(records.reshape(record, builder.root().fields().keySet()));
    if (fit.row().isEmpty()) {
      return false;
    }
    if (ops != null) {
      ops.checkCompiles();
      ops.expect(batch().nextRow(), lines, ordinal);
    }
    batch().add(fit.row().get(), length, fit.cells());
    return true;
  }

  private Fit fit(Value.Fields record) throws Rejection {
    try {
      return Fit.of(record, builder.root());
    } catch (Rejection mismatch) {
      return Fit.of(Siblings.route(record, builder.root(), siblings), builder.root());
    }
  }

  /** Scanners know nothing of injected fields, so the batch sets them. False if it cannot. */
  private boolean fixConstants() {
    if (records.constants().isEmpty()) {
      return true;
    }
    try {
      Optional<Cell.Fields> row =
          Fit.of(new Value.Fields(records.constants()), builder.root()).row();
      row.ifPresent(batch()::setInEveryRow);
      return row.isPresent();
    } catch (Rejection mismatch) {
      return false;
    }
  }
}
