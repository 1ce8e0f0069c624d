package dev.skipprflink.job.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.decode.build.BatchBuilder;
import dev.skipprflink.job.decode.json.Utf8;
import dev.skipprflink.job.decode.rules.Cell;
import dev.skipprflink.job.decode.rules.FailureCode;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.SchemaRegistry;
import dev.skipprflink.job.schema.TableSchema;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Clock;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Turns the records that cannot be rows into batches of the deadletter table. */
public final class Deadletters {
  /** The schema of every deadletter table. */
  public static final TableSchema SCHEMA =
      new TableSchema(
          List.of(
              Column.of(1, "id", ColumnType.STRING),
              Column.of(2, "namespace", ColumnType.STRING),
              Column.of(3, "record", ColumnType.STRING),
              Column.of(4, "error", ColumnType.STRING),
              Column.of(5, "failure_code", ColumnType.STRING),
              Column.of(6, "event_time", ColumnType.LONG),
              Column.of(7, "processed_time", ColumnType.LONG),
              Column.of(8, "source_uri", ColumnType.STRING),
              Column.of(9, "offset_key", ColumnType.STRING),
              Column.of(10, "offset_pos", ColumnType.LONG),
              Column.of(11, "record_base64", ColumnType.STRING)),
          11);

  private static final Logger LOG = LoggerFactory.getLogger(Deadletters.class);
  private static final Map<String, Slot> COLUMNS = Slot.root(SCHEMA).fields();
  private static final int ID_BYTES = 16;

  /** How much is kept of a record that is past the size limit. */
  private static final int OVERSIZE_KEPT_BYTES = 64 << 10;

  /** A file of nothing but bad lines must not fill the log. Later ones are logged at debug. */
  private static final int LOGGED_AT_INFO = 100;

  private final String namespace;
  private final String table;
  private final SchemaRegistry schemas;
  private final Clock clock;
  private final BatchBuilder batch;
  private long count;

  Deadletters(
      String namespace, String table, SchemaRegistry schemas, Clock clock, Consumer<RowBatch> out) {
    this.namespace = namespace;
    this.table = table;
    this.schemas = schemas;
    this.clock = clock;
    this.batch = new BatchBuilder(table, SCHEMA, out);
  }

  /** Adds the one record that the lines hold. */
  void add(Lines lines, Rejection rejection) {
    int index = 0;
    int length = lines.length();
    if (count == 0) {
      schemas.evolve(table, current -> current.columns().isEmpty() ? SCHEMA : current);
    }
    byte[] bytes = lines.bytes();
    boolean oversize = rejection.code() == FailureCode.RECORD_TOO_LARGE;
    int end = oversize ? endOfKeptPart(bytes, index, length) : index + length;
    String record = new String(bytes, index, end - index, UTF_8);
    long offset = lines.offset() + index;
    String id = id(lines.offsetKey(), offset);

    Map<Integer, Cell> row = new HashMap<>();
    put(row, "id", new Cell.Text(id));
    put(row, "namespace", new Cell.Text(namespace));
    put(row, "record", new Cell.Text(record));
    put(row, "error", new Cell.Text(rejection.getMessage()));
    put(row, "failure_code", new Cell.Text(rejection.code().name()));
    put(row, "processed_time", new Cell.Bits(clock.millis()));
    put(row, "source_uri", new Cell.Text(lines.sourceUri()));
    put(row, "offset_key", new Cell.Text(lines.offsetKey()));
    put(row, "offset_pos", new Cell.Bits(offset));
    if (!Utf8.isExact(record, bytes, index, end)) {
      String base64 = Base64.getEncoder().encodeToString(Arrays.copyOfRange(bytes, index, end));
      put(row, "record_base64", new Cell.Text(base64));
    }
    LOG.atLevel(++count <= LOGGED_AT_INFO ? Level.INFO : Level.DEBUG)
        .log("Deadletter id={} ns={} err={}", id, namespace, rejection.getMessage());
    batch.add(new Cell.Fields(row), textLength(row), COLUMNS.size());
  }

  void flush() {
    batch.flush();
  }

  private static void put(Map<Integer, Cell> row, String column, Cell cell) {
    row.put(COLUMNS.get(column).position(), cell);
  }

  private static long textLength(Map<Integer, Cell> row) {
    long length = 0;
    for (Cell cell : row.values()) {
      length += cell instanceof Cell.Text text ? text.text().length() : 0;
    }
    return length;
  }

  /** Cuts before the last character, which may be incomplete, so that valid text stays valid. */
  private static int endOfKeptPart(byte[] bytes, int index, int length) {
    int end = index + Math.min(length, OVERSIZE_KEPT_BYTES);
    for (int last = end - 1; last >= Math.max(index, end - 3) && bytes[last] < 0; last--) {
      if ((bytes[last] & 0xC0) == 0xC0) {
        return last;
      }
    }
    return end;
  }

  private String id(String offsetKey, long offset) {
    try {
      byte[] place = (namespace + '\0' + offsetKey + '\0' + offset).getBytes(UTF_8);
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(place);
      return HexFormat.of().formatHex(digest, 0, ID_BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }
}
