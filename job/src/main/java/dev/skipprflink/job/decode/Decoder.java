package dev.skipprflink.job.decode;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.decode.build.TableBuilder;
import dev.skipprflink.job.decode.rules.Cell;
import dev.skipprflink.job.decode.rules.Fit;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.schema.SchemaRegistry;
import dev.skipprflink.job.schema.TableSchema;
import java.time.Clock;
import java.util.function.Consumer;

/**
 * Decodes JSON Lines into batches. Every line that is not blank becomes one row or one deadletter,
 * each kind in the order of the lines. For one thread at a time.
 *
 * <p>A batch goes out when it is full, when the schema changes, and on {@link #flush}. Whatever the
 * registry or the consumer throws is passed on, after which the decoder can only be closed.
 */
public final class Decoder implements AutoCloseable {
  private final String table;
  private final SchemaRegistry schemas;
  private final Consumer<RowBatch> out;
  private Deadletters deadletters;

  private TableSchema schema;
  private TableBuilder rows;

  /** The change of schema made for the lines being decoded, or null. There is at most one. */
  private LookAhead lookAhead;

  private boolean scanning = true;
  private long parsedLines;

  /** Makes a decoder that hands {@code out} the batches of both tables, to own. */
  public Decoder(Decoding decoding, SchemaRegistry schemas, Clock clock, Consumer<RowBatch> out) {
    this.table = decoding.table();
    this.schemas = schemas;
    this.out = out;
    this.deadletters = new Deadletters(table, decoding.deadletterTable(), schemas, clock, out);
    use(schemas.schema(table));
  }

  /** Decodes the lines, whose bytes it neither changes nor keeps. */
  public void decode(Lines lines) {
    checkOpen();
    RecordCursor line = lines.layout().open(lines, Transform.Reshape.NONE);
    for (int index = 0; line.next(); index++) {
      if (!decodeLine(line, index)) {
        evolve(lines, index);
        decodeLine(line, index);
      }
    }
    lookAhead = null;
  }

  /** Hands on every row and deadletter so far. */
  public void flush() {
    checkOpen();
    rows.batch().flush();
    deadletters.flush();
  }

  /** Drops whatever was not flushed. */
  @Override
  public void close() {
    rows = null;

    deadletters = null;
  }

  /** Leaves every line to Jackson, to check the scanner against. */
  void disableScanner() {
    scanning = false;
  }

  /** How many lines were left to Jackson. */
  long parsedLines() {
    return parsedLines;
  }

  /** Returns false, and adds nothing, if the line needs a change of schema that is yet to come. */
  private boolean decodeLine(RecordCursor line, int index) {
    if (scanning && line.scanInto(rows)) {
      return true;
    }
    parsedLines++;
    try {
      Fit fit = Fit.of(line.parse(), rows.root());
      if (fit.row().isEmpty() && lookAhead == null) {
        return false;
      }
      Cell.Fields row = fit.row().orElseThrow(() -> lookAhead.rejectionOf(index));
      rows.batch().add(row, line.length(), fit.cells());
    } catch (Rejection rejection) {
      deadletters.add(line.raw(), rejection);
    }
    return true;
  }

  private void evolve(Lines lines, int from) {
    lookAhead = LookAhead.evolve(schemas, table, lines, from);
    if (!lookAhead.schema().equals(schema)) {
      rows.batch().flush();
      use(lookAhead.schema());
    }
  }

  private void use(TableSchema newSchema) {
    schema = newSchema;
    rows = new TableBuilder(table, newSchema, out);
  }

  private void checkOpen() {
    if (rows == null) {
      throw new IllegalStateException("The decoder of table " + table + " is closed");
    }
  }
}
