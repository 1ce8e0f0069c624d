package dev.skipprflink.job.decode;

import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.decode.build.BatchBuilder;
import dev.skipprflink.job.decode.build.TableBuilder;
import dev.skipprflink.job.decode.rules.Cell;
import dev.skipprflink.job.decode.rules.Fit;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.decode.rules.Value;
import dev.skipprflink.job.schema.TableSchema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** Collects rows of one schema, and hands their batches on: through the ops, if there are any. */
final class RowCollector {
  private final TableBuilder builder;

  /** Null without ops. */
  private final OpsStage ops;

  private final boolean mayScan;

  /** If there are {@code ops}, they take the batches, and {@code out} is not used. */
  RowCollector(
      String table,
      TableSchema schema,
      Map<String, Value> constants,
      OpsStage ops,
      Consumer<RowBatch> out) {
    this.ops = ops;
    this.builder = new TableBuilder(table, schema, ops == null ? out : ops::apply);
    this.mayScan = takesRows() && fix(constants);
  }

  Slot root() {
    return builder.root();
  }

  BatchBuilder batch() {
    return builder.batch();
  }

  /** False if its ops do not compile. */
  boolean takesRows() {
    return ops == null || ops.compiles();
  }

  /**
   * Has the scanners decline a record that lacks one of these. Fails if the ops do not keep them.
   */
  void keyBy(List<String> fields) {
    batch()
        .keyBy(
            fields.stream()
                .map(root()::fieldInAnyCase)
                .filter(Objects::nonNull)
                .mapToInt(Slot::position)
                .toArray());
    if (ops != null) {
      ops.checkKey();
    }
  }

  boolean scan(Lines lines, RecordCursor record, int ordinal) {
    if (!mayScan) {
      return false;
    }
    if (ops != null) {
      ops.expect(batch().nextRow(), lines, ordinal);
    }
    return record.scanInto(builder);
  }

  /** Adds a record that fits as a row. */
  void add(Fit fit, Lines lines, int length, int ordinal) throws Rejection {
    if (ops != null) {
      ops.checkCompiles();
      ops.expect(batch().nextRow(), lines, ordinal);
    }
    batch().add(fit.row().orElseThrow(), length, fit.cells());
  }

  /** Scanners know nothing of injected fields, so the batch sets them. False if it cannot. */
  private boolean fix(Map<String, Value> constants) {
    try {
      Map<String, Value> wanted = new LinkedHashMap<>(constants);
      wanted.keySet().removeIf(root()::ignores);
      Optional<Cell.Fields> row = Fit.ofPart(new Value.Fields(wanted), root()).row();
      row.ifPresent(batch()::setInEveryRow);
      return row.isPresent();
    } catch (Rejection mismatch) {
      return false;
    }
  }
}
