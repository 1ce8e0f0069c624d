package dev.skipprflink.job.decode;

import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.ops.Program;
import dev.skipprflink.job.schema.TableSchema;
import java.util.Arrays;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * The ops for one input schema of one table. It knows the record of each row in the batch to come.
 */
final class OpsStage {
  private final OpsRunner runner;
  private final String table;
  private final TableSchema input;
  private final Program program;
  private final Rejection doesNotCompile;
  private Schema output;
  private Lines[] lines = new Lines[0];
  private int[] ordinals = new int[0];

  OpsStage(OpsRunner runner, String table, TableSchema input, Program program) {
    this.runner = runner;
    this.table = table;
    this.input = input;
    this.program = program;
    this.doesNotCompile = null;
  }

  /** A stage that refuses every record. */
  OpsStage(Rejection doesNotCompile) {
    this.runner = null;
    this.table = null;
    this.input = null;
    this.program = null;
    this.doesNotCompile = doesNotCompile;
  }

  boolean compiles() {
    return doesNotCompile == null;
  }

  void checkCompiles() throws Rejection {
    if (doesNotCompile != null) {
      throw doesNotCompile;
    }
  }

  /** Notes which record this row is made of, if it is made. */
  void expect(int row, Lines from, int ordinal) {
    if (row == lines.length) {
      lines = Arrays.copyOf(lines, 2 * row + 16);
      ordinals = Arrays.copyOf(ordinals, lines.length);
    }
    lines[row] = from;
    ordinals[row] = ordinal;
  }

  /** Takes ownership of the batch. */
  void apply(RowBatch batch) {
    try (batch) {
      Program.Outcome outcome = program.apply(batch);
      int kept = outcome.kept().cardinality();
      try (VectorSchemaRoot made =
          new VectorSchemaRoot(
              outcome.vectors().stream().map(FieldVector::getField).toList(),
              outcome.vectors(),
              kept)) {
        outcome
            .failed()
            .forEach((row, reason) -> runner.failed(table, lines[row], ordinals[row], reason));
        runner.filtered(batch.rowCount() - kept - outcome.failed().size());
        if (kept > 0) {
          runner.landed(new RowBatch(table, relabel(made)));
        }
      }
    }
    Arrays.fill(lines, null);
  }

  /** The same buffers, under the table's names and ids. */
  private VectorSchemaRoot relabel(VectorSchemaRoot made) {
    if (output == null) {
      output = ArrowSchemas.toArrow(runner.columnsFor(table, input, program.output()));
    }
    VectorSchemaRoot relabelled = VectorSchemaRoot.create(output, RowBatch.ALLOCATOR);
    try (ArrowRecordBatch buffers = new VectorUnloader(made).getRecordBatch()) {
      new VectorLoader(relabelled).load(buffers);
    }
    return relabelled;
  }
}
