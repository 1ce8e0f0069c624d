package dev.skipprflink.connector.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.batch.JsonValues;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableNames;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.arrow.vector.FieldVector;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * Creates a stage, and fills it by binary COPY. A stage has no constraint, and names its columns by
 * our ids. A row with a value that Postgres lacks has only its {@link #REASON} and {@link #RECORD}.
 */
final class StageCopy {
  static final String ROW = "number";
  static final String REASON = "reason";
  static final String RECORD = "record";

  private static final byte[] HEADER = Arrays.copyOf("PGCOPY\n\377\r\n".getBytes(ISO_8859_1), 19);
  private static final int OWN_COLUMNS = 3;
  private static final int SEND_BYTES = 256 << 10;

  private final List<Column> columns;
  private final CopyBuffer out = new CopyBuffer();
  private final CopyValues values = new CopyValues(out);
  private final CopyIn copy;
  private long rows;

  /** {@code kind} is UNLOGGED or TEMPORARY. */
  StageCopy(Connection connection, String kind, String stage, List<Column> columns)
      throws SQLException, IOException {
    this.columns = columns;
    String declared =
        columns.stream()
            .map(column -> nameOf(column.id()) + " " + SinkTypes.of(column) + ", ")
            .collect(Collectors.joining());
    Sql.run(
        connection,
        "CREATE "
            + kind
            + " TABLE "
            + stage
            + " ("
            + declared
            + ROW
            + " bigint, "
            + REASON
            + " text, "
            + RECORD
            + " text) WITH (autovacuum_enabled = false)");
    this.copy =
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("COPY " + stage + " FROM STDIN (FORMAT binary, FREEZE)");
    out.write(HEADER);
  }

  static String nameOf(int columnId) {
    return "c" + columnId;
  }

  void write(RowBatch batch) throws SQLException, IOException {
    Map<Integer, FieldVector> byId = ArrowSchemas.byId(batch.vectors().getFieldVectors());
    FieldVector[] vectors =
        columns.stream().map(column -> byId.get(column.id())).toArray(FieldVector[]::new);
    CopyValues.Writer[] writers = new CopyValues.Writer[vectors.length];
    Arrays.setAll(
        writers,
        at -> vectors[at] == null ? null : writer(batch.table(), columns.get(at), vectors[at]));
    JsonValues.Writer record = JsonValues.ofFields(columns, batch.vectors().getFieldVectors());
    for (int row = 0; row < batch.rowCount(); row++) {
      out.room(Short.BYTES).putShort((short) (vectors.length + OWN_COLUMNS));
      int start = out.size();
      int unfit = writeValues(vectors, writers, row);
      if (unfit < 0) {
        values.number(rows++);
        values.none();
        values.none();
      } else {
        out.cut(start);
        writeRefused(columns.get(unfit), record, row);
      }
      if (out.size() >= SEND_BYTES) {
        send();
      }
    }
  }

  /** Returns the number of rows. */
  long finish() throws SQLException {
    out.room(Short.BYTES).putShort((short) -1);
    send();
    return copy.endCopy();
  }

  /** A deadletter cannot become another, and the log keeps its exact text. */
  private CopyValues.Writer writer(String table, Column column, FieldVector vector) {
    if (!TableNames.isDeadletters(table) || column.kind() != ColumnType.Kind.STRING) {
      return values.of(column, vector);
    }
    return row -> {
      values.bytes(storable(vector.getObject(row).toString()));
      return true;
    };
  }

  /** Returns the place of a value that Postgres lacks, or -1. */
  private int writeValues(FieldVector[] vectors, CopyValues.Writer[] writers, int row)
      throws IOException {
    for (int at = 0; at < vectors.length; at++) {
      if (vectors[at] == null || vectors[at].isNull(row)) {
        values.none();
      } else if (!writers[at].write(row)) {
        return at;
      }
    }
    return -1;
  }

  private void writeRefused(Column culprit, JsonValues.Writer record, int row) throws IOException {
    columns.forEach(column -> values.none());
    values.number(rows++);
    values.bytes(storable("Field '" + culprit.name() + "' " + CopyValues.limit(culprit)));
    values.json(record, row, false);
  }

  private void send() throws SQLException {
    copy.writeToCopy(out.array(), 0, out.size());
    out.cut(0);
  }

  private static byte[] storable(String text) {
    return text.replace('\0', '\uFFFD').getBytes(UTF_8);
  }
}
